// Store format 2 renames tables, columns and indexes. No row changes.
const TABLE_NAMES = {
  slices: "batches",
  replies: "responses",
  spending: "run_usage",
  sightings: "endpoint_observations",
  shares: "concurrency_leases",
  paces: "rate_limits",
  offers: "agent_registrations",
  sandbox_windows: "sandbox_requests",
};

const COLUMN_NAMES = {
  probes: { place: "plan_index", turn: "send_index", slice: "batch_index" },
  batches: { slice: "batch_index" },
  results: { mark: "probe_result" },
  concurrency_leases: { wanted: "requested_slots" },
  rate_limits: { free_at: "available_at" },
  sandboxes: { beats: "heartbeat_count" },
  sandbox_requests: {
    token: "token_digest",
    open: "is_open",
    listed: "tools_listed",
    doubt: "attribution_error",
    scene: "simulation_context",
  },
  sandbox_calls: { window_id: "request_id", place: "call_number" },
};

/** SQLite cannot rename an index, so each is dropped and created again. */
const REPLACED_INDEXES = {
  probes_by_place: "probes_by_plan_index on probes (run_id, plan_index)",
  probes_by_slice: "probes_by_batch on probes (run_id, batch_index)",
  sandbox_windows_by_token: "sandbox_requests_by_token on sandbox_requests (token_digest)",
  sandbox_windows_by_end: "sandbox_requests_by_end on sandbox_requests (fixture, ends_at)",
  sandbox_windows_by_probe: "sandbox_requests_by_probe on sandbox_requests (run_id, probe_id)",
  sandbox_calls_by_window: "sandbox_calls_by_request on sandbox_calls (request_id, call_number)",
};

export const FORMAT_2_STATEMENTS = [
  ...Object.entries(TABLE_NAMES).map(([oldName, newName]) => `alter table ${oldName} rename to ${newName}`),
  ...Object.entries(COLUMN_NAMES).flatMap(([table, columns]) =>
    Object.entries(columns).map(([oldName, newName]) => `alter table ${table} rename column ${oldName} to ${newName}`),
  ),
  ...Object.entries(REPLACED_INDEXES).flatMap(([oldName, definition]) => [
    `drop index ${oldName}`,
    `create index ${definition}`,
  ]),
];
