import type { Generated } from "kysely";
import type { Outcome } from "../../engine/evidence.ts";
import type { Usage } from "../../engine/scorecard.ts";

/** `stopping`: no new call starts, and the scorecard is not written yet. A `stopped` run can be resumed. */
type RunState = "running" | "stopping" | "stopped" | "finished";
export type StopCause = "interrupted" | "budget" | "endpoint" | "outage" | "refused" | "fault" | "breach";

/** Times are Unix milliseconds. */
export interface RunRow {
  id: string;
  name: string;
  team: string | null;
  state: RunState;
  /** Incremented by each resume, which invalidates the previous epoch's leases. */
  epoch: number;
  /** The process that runs an embedded run; `owner_seen_at` is its last heartbeat. */
  owner: string | null;
  owner_seen_at: number;
  stop_cause: StopCause | null;
  stop_reason: string | null;
  /** Why the run is paused, such as an endpoint outage. */
  paused: string | null;
  planned: number;
  passed: number;
  failed: number;
  unscored: number;
  /** Measured in agent calls, which predict the remaining time better than probe counts. */
  work_planned: number;
  work_done: number;
  verdict: string | null;
  grade: string | null;
  score: number | null;
  /** JSON: each gate's status. */
  gates: string | null;
  created_at: number;
  ended_at: number | null;
}

interface RunUsageRow {
  run_id: string;
  endpoint: string;
  role: Usage["role"];
  calls: number;
  throttled: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: Generated<number>;
  cache_write_tokens: Generated<number>;
  cache_saving: Generated<number>;
  /** Null when the price is unknown. It includes what is reserved for calls in flight. */
  cost: number | null;
  /** The part of `cost` that is reserved for calls whose bill has not been seen. */
  unsettled_cost: Generated<number>;
}

/** The columns `body`, `probe_result` and `detail` hold JSON as text, which both databases preserve byte for byte. */
export interface AuditTables {
  runs: RunRow;
  /** A run's large values, kept out of its frequently updated row. */
  documents: { run_id: string; kind: string; body: string };
  /** `plan_index` is the order in reports and `send_index` the order of sending. A batch is a range of `send_index`. */
  probes: {
    run_id: string;
    id: string;
    test_id: string;
    plan_index: number;
    send_index: number;
    batch_index: number;
    body: string;
  };
  /** Batches with unfinished probes. `lease` is the fencing token of the attempt that holds the batch. */
  batches: { run_id: string; batch_index: number; lease: number };
  responses: { run_id: string; probe_id: string; step: string; usable: number; body: string };
  /** `id` is a JSON string, because PostgreSQL rejects a NUL. */
  live_findings: { run_id: string; id: string; is_breach: number; body: string };
  results: { run_id: string; probe_id: string; outcome: Outcome; digest: string; probe_result: string; detail: string };
  run_usage: RunUsageRow;
  /** Values observed in an endpoint's responses: its model, its build, or a parameter that it rejects. */
  endpoint_observations: { run_id: string; endpoint: string; kind: string; value: string };
  /** `endpoint` is an endpoint's id, or `team NAME`. */
  monthly_costs: { endpoint: string; month: string; cost: number };
  /** The slots of an endpoint's concurrency limit that each process holds. Its calls time out by `calls_end_at`. */
  concurrency_leases: {
    endpoint: string;
    holder: string;
    slots: number;
    requested_slots: number;
    expires_at: number;
    calls_end_at: number;
  };
  /** When each per-minute limit next admits a call. */
  rate_limits: { limit_id: string; available_at: number };
}
