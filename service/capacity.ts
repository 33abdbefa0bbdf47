import pLimit from "p-limit";
import type { AuditControl } from "../client/audit-control.ts";
import { findRunRow, isRunAbandoned, listRuns } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import { createHttpError } from "./http-error.ts";

export const MAX_EMBEDDED_RUNS = 4;

/** Limits concurrent audits in embedded mode, where each one starts its own Temporal server and worker. */
export function withCapacity(control: AuditControl, store: Store): AuditControl {
  const admissionLock = pLimit(1);

  function admitRun<T>(runId: string | undefined, isNew: boolean, start: () => Promise<T>): Promise<T> {
    return admissionLock(async () => {
      const otherRuns = (await listRuns(store, { state: "underway", limit: 1000 })).filter(
        (run) => run.id !== runId && !isRunAbandoned(run),
      );
      const isDuplicate = isNew && runId !== undefined && (await findRunRow(store, runId));
      if (otherRuns.length < MAX_EMBEDDED_RUNS || isDuplicate) return start();
      const message = `The embedded store takes ${MAX_EMBEDDED_RUNS} audits at a time. Try again when one has ended.`;
      throw createHttpError(429, message, { "retry-after": "10" });
    });
  }

  return {
    ...control,
    submit: (submission) => admitRun(submission.run_id, true, () => control.submit(submission)),
    resume: (runId, budgets) => admitRun(runId, false, () => control.resume(runId, budgets)),
    close: () => admissionLock(control.close),
  };
}
