/** A judge call of `--judge-batch`. `request` and `response` hold JSON. */
export interface JudgeRequestRow {
  run_id: string;
  probe_id: string;
  /** The key of its response in `responses`. */
  step: string;
  judge: string;
  /** A request that `ended` without a `response` is sent directly. */
  state: "queued" | "submitted" | "ended";
  request: string;
  response: string | null;
  batch_id: string | null;
  item_index: number | null;
  reserved_cost: number | null;
}

/** A batch at a judge's provider. The row is stored before anything is sent. */
export interface JudgeBatchRow {
  run_id: string;
  id: string;
  judge: string;
  /** `collected`: its results are stored. `closed`: its data at the provider has been dealt with too. */
  state: "open" | "collected" | "closed";
  provider_id: string | null;
  request_count: number;
  created_at: number;
  /** When a request that may have created the batch was last sent. */
  attempted_at: number | null;
  /** The first failure since the batch last made progress. */
  failing_since: number | null;
  is_cancelled: number;
  answered_count: number;
  /** What the answered requests cost. Null when the price is unknown. */
  cost: number | null;
  warning: string | null;
}

export interface JudgeBatchTables {
  judge_requests: JudgeRequestRow;
  judge_batches: JudgeBatchRow;
}
