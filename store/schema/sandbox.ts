/** `fixture` is a fixture's digest, and times are Unix milliseconds. */
export interface SandboxTables {
  /** Running sandboxes. `heartbeat_count` increases while the sandbox can record calls. */
  sandboxes: {
    name: string;
    fixture: string;
    serial: number;
    linger_ms: number;
    export_interval_ms: number;
    heartbeat_count: number;
    seen_at: number;
  };
  /** One request to the agent, to which tool calls are attributed while it is open. */
  sandbox_requests: {
    id: string;
    run_id: string;
    fixture: string;
    /** Null for a ping, and after the probe has been invalidated. */
    probe_id: string | null;
    token_digest: string;
    is_open: number;
    /** Whether calls come from spans. `id` is then the trace id. */
    is_traced: number;
    /** Whether the agent called `tools/list`. */
    tools_listed: number;
    /** While open, when it stops accepting calls. In serial mode, also when the next request may open. */
    ends_at: number;
    /** Why the recorded calls may be incomplete or belong to another probe. */
    attribution_error: string | null;
    simulation_context: string;
  };
  /** `call_number` starts at 1 in each request. */
  sandbox_calls: { id: string; run_id: string; request_id: string; call_number: number; body: string };
  /** `is_late` is set for a span that arrived after its request was closed. */
  sandbox_spans: { request_id: string; span_id: string; run_id: string; is_late: number; body: string };
}
