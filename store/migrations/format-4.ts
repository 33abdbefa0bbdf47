// Store format 4 adds the tables and columns of fleet operation.
import { ACCESS_STATEMENTS } from "./access.ts";

export const FORMAT_4_STATEMENTS: string[] = [
  ...ACCESS_STATEMENTS,
  `create table trace_judge_cases (
    run_id text not null references runs (id) on delete cascade, shard_index integer not null,
    chunk_index integer not null, row_index integer not null, is_suspected integer not null,
    sample_rank double precision, body text not null, primary key (run_id, shard_index, chunk_index, row_index))`,
  "alter table sandboxes add column export_interval_ms integer not null default 0",
  "alter table sandbox_requests add column is_traced integer not null default 0",
  `create table sandbox_spans (
    request_id text not null, span_id text not null, run_id text not null references runs (id) on delete cascade,
    is_late integer not null, body text not null, primary key (request_id, span_id))`,
  "create index sandbox_spans_by_run on sandbox_spans (run_id, is_late)",
  "alter table workers add column status text not null default '{}'",
  "alter table concurrency_leases add column calls_end_at double precision not null default 0",
  `create table deleted_runs (
    id text not null, name text not null, team text, state text not null, is_variant integer not null,
    verdict text, grade text, score double precision, gates text,
    created_at double precision not null, ended_at double precision, deleted_at double precision not null)`,
  "create index deleted_runs_by_name on deleted_runs (name, created_at)",
  `create table deleted_run_usage (
    run_id text not null, name text not null, team text, created_at double precision not null,
    endpoint text not null, role text not null, calls integer not null,
    input_tokens double precision not null, output_tokens double precision not null, cost double precision)`,
  "create index deleted_run_usage_by_age on deleted_run_usage (created_at)",
  `create table schedule_checks (
    agent text primary key, schedule text not null, deadline_ms double precision not null,
    checked_until double precision not null, is_paused integer not null)`,
  `create table missed_schedules (
    agent text not null, team text, scheduled_at double precision not null, reason text not null, run_id text,
    primary key (agent, scheduled_at))`,
  `create table alert_deliveries (
    id text not null, receiver text not null, body text not null, created_at double precision not null,
    attempt_count integer not null, next_attempt_at double precision, primary key (id, receiver))`,
  "create index alert_deliveries_by_next_attempt on alert_deliveries (next_attempt_at)",
  `create table trace_source_files (
    source text not null, name text not null, byte_count double precision not null, head_digest text not null,
    digest text not null, version text not null, primary key (source, name, digest, version))`,
  `create table live_findings (
    run_id text not null references runs (id) on delete cascade, id text not null, is_breach integer not null,
    body text not null, primary key (run_id, id, is_breach))`,
  `create table judge_requests (
    run_id text not null references runs (id) on delete cascade, probe_id text not null, step text not null,
    judge text not null, state text not null, request text not null, response text, batch_id text, item_index integer,
    reserved_cost double precision, primary key (run_id, probe_id, step))`,
  "create index judge_requests_by_state on judge_requests (run_id, state, judge, probe_id)",
  `create table judge_batches (
    run_id text not null references runs (id) on delete cascade, id text not null, judge text not null,
    state text not null, provider_id text, request_count integer not null, created_at double precision not null,
    attempted_at double precision, failing_since double precision, is_cancelled integer not null,
    answered_count integer not null, cost double precision, warning text, primary key (run_id, id))`,
  `create table open_failures (
    run_id text not null references runs (id) on delete cascade, subject text not null, agent text not null,
    kind text not null, conditions text not null, primary key (run_id, subject))`,
  "create index open_failures_by_agent on open_failures (agent)",
  // A failed gate of an earlier release is open, unless a later configured run of the agent decided that gate.
  ...["B01", "B08", "P01"].map(
    (gate) => `insert into open_failures (run_id, subject, agent, kind, conditions)
      select id, '${gate}', name, 'failed_gate', '{}' from runs
      where gates like '%"${gate}":"fail"%' and not exists (
        select 1 from runs as later where later.name = runs.name and later.created_at > runs.created_at
          and (later.gates like '%"${gate}":"pass"%' or later.gates like '%"${gate}":"fail"%')
          and not exists (select 1 from documents where run_id = later.id and kind = 'variant'))`,
  ),
  "alter table run_usage add column unsettled_cost double precision not null default 0",
  "alter table deleted_run_usage add column unsettled_cost double precision not null default 0",
  "alter table run_usage add column cache_read_tokens double precision not null default 0",
  "alter table run_usage add column cache_write_tokens double precision not null default 0",
  "alter table run_usage add column cache_saving double precision not null default 0",
];
