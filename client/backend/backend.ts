import type { Context } from "../../config/options.ts";
import type { Comparison } from "../../engine/compare/comparison.ts";
import { UserError } from "../../engine/errors.ts";
import type { Evidence, ProbeResult } from "../../engine/evidence.ts";
import type { Review } from "../../engine/review.ts";
import type { Standing } from "../../engine/standing/standing.ts";
import type { Run } from "../../reports/report.ts";
import type { Workspace } from "../../workers/workspace.ts";
import type { AuditControl } from "../audit-control.ts";
import type { RunStatus, RunStatusWithUsage, WorkerList } from "./status.ts";

interface RunFilter {
  agent?: string;
  state?: "underway";
  limit: number;
}

interface LoadedRun {
  results: Run;
  /** Differs from the digest in `results` if the reviews have changed since the run. */
  storedManifestDigest: string | null;
  /** `comparison` is null if the run has no baseline, or the baseline is no longer stored. */
  compareWithBaseline(): Promise<{ baseline: string | null; comparison: Comparison | null }>;
}

/** The operations that commands need on runs. They go to the store, or to the service at `REMIT_URL`. */
export interface RunBackend extends Context {
  /** Null for the service. Trace runs, attack runs and embedded runs need it. */
  workspace: Workspace | null;
  /** True for a fleet and for the service: other processes execute the runs, and other users start some. */
  isShared: boolean;
  pollIntervalMs: number;
  getRun(runId: string): Promise<RunStatusWithUsage>;
  /** Omits the ids that do not exist. */
  getRuns(runIds: string[]): Promise<RunStatus[]>;
  /** Newest first. */
  listRuns(filter: RunFilter): Promise<RunStatus[]>;
  /** By agent name. */
  listStandings(): Promise<{ name: string; standing: Standing }[]>;
  listWorkers(): Promise<WorkerList>;
  cancelRun(runId: string): Promise<void>;
  /** `config` is the config file of embedded runs. */
  openControl(options: { config?: string; warn(message: string): void }): Promise<AuditControl>;
  /** `reviews` replaces the review file that the run had, unless it is null. */
  loadRun(runId: string, reviews: Review[] | null, traceRunId?: string): Promise<LoadedRun>;
  listProbeResults(runId: string): Promise<ProbeResult[]>;
  findProbeEvidence(runId: string, probeId: string): Promise<Evidence | null>;
  logCommand(action: "read" | "cancel" | "resume", operation: string, runId: string, detail?: string): Promise<void>;
}

export async function findBackendRun(backend: RunBackend, runIdOrAlias: string): Promise<RunStatusWithUsage> {
  if (runIdOrAlias !== "latest") return backend.getRun(runIdOrAlias);
  const [latest] = await backend.listRuns({ limit: 1 });
  if (!latest) throw new UserError("There is no earlier run yet.");
  return backend.getRun(latest.id);
}

/** For commands that read a run's results. On a shared backend, it adds the read to the access log. */
export async function findRunToRead(
  backend: RunBackend,
  runIdOrAlias: string,
  operation: string,
  detail?: string,
): Promise<RunStatus> {
  const run = await findBackendRun(backend, runIdOrAlias);
  if (backend.isShared) await backend.logCommand("read", operation, run.id, detail);
  return run;
}

/** For commands that modify a run. Rejects `latest` on a shared backend, where it may be another user's run. */
export async function findRunToChange(backend: RunBackend, runIdOrAlias: string): Promise<RunStatus> {
  if (runIdOrAlias === "latest" && backend.isShared)
    throw new UserError("On a fleet, `latest` may be somebody else's run. Pass a run id; `remit runs` lists them.");
  return findBackendRun(backend, runIdOrAlias);
}
