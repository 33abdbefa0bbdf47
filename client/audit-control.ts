import type { Budget } from "../engine/spec.ts";
import type { AgentSummary, Submission } from "../engine/submission.ts";

/** Starts and stops audits of configured agents, for callers who are not trusted with endpoints or keys. */
export interface AuditControl {
  listAgents(): Promise<AgentSummary[]>;
  /**
   * Returns the run id once the run is stored and started. Throws `UserError` on invalid input. Idempotent for a
   * repeated `run_id`, but throws `ConflictError` if the submission differs.
   */
  submit(submission: Submission): Promise<string>;
  /** Resolves once the run is active again. A no-op for a run that is active or has no unscored probes. */
  resume(runId: string, budgets?: Budget): Promise<void>;
  /** No endpoint call starts after this resolves. The run then ends as `stopped`, and can be resumed. */
  cancel(runId: string): Promise<void>;
  /** Stops the runs in this process, which can be resumed. Fleet runs continue. */
  close(): Promise<void>;
}
