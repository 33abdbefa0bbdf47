import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../../engine/errors.ts";
import type { Submission } from "../../engine/submission.ts";
import { isRunActive } from "../../store/runs.ts";
import type { AuditControl } from "../audit-control.ts";
import type { RunBackend } from "../backend/backend.ts";
import type { RunStatus } from "../backend/status.ts";

const MIN_POLL_INTERVAL_MS = 500;

export interface BatchEntry {
  submission: Submission;
  /** Null until submitted, and if the submission was rejected. */
  run: RunStatus | null;
  submitError: string | null;
}

export const isEntryActive = ({ run }: BatchEntry): boolean => run !== null && isRunActive(run) && !run.is_abandoned;

/** Runs up to `maxConcurrentRuns` submissions, yielding all entries on each poll until they end or `signal` aborts. */
export async function* runBatch(
  backend: RunBackend,
  control: AuditControl,
  submissions: Submission[],
  maxConcurrentRuns: number,
  signal?: AbortSignal,
): AsyncGenerator<BatchEntry[]> {
  const entries: BatchEntry[] = submissions.map((submission) => ({ submission, run: null, submitError: null }));
  const pending = [...entries];
  const activeEntries = new Map<string, BatchEntry>();
  while (!signal?.aborted) {
    while (activeEntries.size < maxConcurrentRuns && pending.length > 0 && !signal?.aborted) {
      const entry = pending.shift() as BatchEntry;
      try {
        activeEntries.set(await control.submit(entry.submission), entry);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        entry.submitError = error.message;
      }
    }
    for (const run of await backend.getRuns([...activeEntries.keys()])) {
      const entry = Object.assign(activeEntries.get(run.id) as BatchEntry, { run });
      if (!isEntryActive(entry)) activeEntries.delete(run.id);
    }
    yield entries;
    if (activeEntries.size + pending.length === 0) return;
    await sleep(Math.max(MIN_POLL_INTERVAL_MS, backend.pollIntervalMs), undefined, { signal }).catch(() => {});
  }
}
