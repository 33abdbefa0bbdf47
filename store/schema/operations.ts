import type { Failure } from "../../engine/standing/open-failures.ts";
import type { AuditTables, RunRow } from "./audit.ts";

/** `paused`: the schedule was paused in Temporal. `not_finished`: the run was still active at the deadline. */
export type MissReason = "not_started" | "not_finished" | "stopped" | "paused";

type DeletedRunColumns = "id" | "name" | "team" | "state" | "verdict" | "grade" | "score" | "gates";

/** Times are Unix milliseconds. */
export interface OperationTables {
  /** An id can be reused after a deletion, so `id` and `created_at` together identify a run. */
  deleted_runs: Pick<RunRow, DeletedRunColumns | "created_at" | "ended_at"> & {
    is_variant: number;
    deleted_at: number;
  };
  deleted_run_usage: Omit<AuditTables["run_usage"], "throttled"> & Pick<RunRow, "name" | "team" | "created_at">;
  /** Breaches and failed gates that no later run has retested. `conditions` is JSON. */
  open_failures: Pick<Failure, "subject" | "kind"> & { run_id: string; agent: string; conditions: string };
  /** The scheduled times before `checked_until` have been checked for a run that finished within `deadline_ms`. */
  schedule_checks: { agent: string; schedule: string; deadline_ms: number; checked_until: number; is_paused: number };
  missed_schedules: {
    agent: string;
    team: string | null;
    scheduled_at: number;
    reason: MissReason;
    run_id: string | null;
  };
  /** The outbox. `receiver` is a digest of a webhook's settings. `next_attempt_at` is null once no attempt remains. */
  alert_deliveries: {
    id: string;
    receiver: string;
    body: string;
    created_at: number;
    attempt_count: number;
    next_attempt_at: number | null;
  };
}
