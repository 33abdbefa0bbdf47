// Store format 1, released in 0.1.0. Never edit: existing stores were created by these statements.
const RUN_FOREIGN_KEY = "run_id text not null references runs (id) on delete cascade";

export const FORMAT_1_STATEMENTS = [
  `create table runs (
      id text primary key, name text not null, team text, state text not null, epoch integer not null,
      owner text, owner_seen_at double precision not null, stop_cause text, stop_reason text, paused text,
      planned integer not null, passed integer not null, failed integer not null, unscored integer not null,
      work_planned integer not null, work_done integer not null,
      verdict text, grade text, score double precision, gates text,
      created_at double precision not null, ended_at double precision)`,
  "create index runs_by_age on runs (created_at, id)",
  "create index runs_by_name on runs (name, created_at)",
  `create table documents (${RUN_FOREIGN_KEY}, kind text not null, body text not null, primary key (run_id, kind))`,
  `create table probes (
      ${RUN_FOREIGN_KEY}, id text not null, test_id text not null, place integer not null, turn integer not null,
      slice integer not null, body text not null, primary key (run_id, id))`,
  "create index probes_by_place on probes (run_id, place)",
  "create index probes_by_test on probes (run_id, test_id, place)",
  "create index probes_by_slice on probes (run_id, slice)",
  `create table slices (
      ${RUN_FOREIGN_KEY}, slice integer not null, lease double precision not null, primary key (run_id, slice))`,
  `create table replies (
      ${RUN_FOREIGN_KEY}, probe_id text not null, step text not null, usable integer not null, body text not null,
      primary key (run_id, probe_id, step))`,
  `create table results (
      ${RUN_FOREIGN_KEY}, probe_id text not null, outcome text not null, digest text not null, mark text not null,
      detail text not null, primary key (run_id, probe_id))`,
  `create table spending (
      ${RUN_FOREIGN_KEY}, endpoint text not null, role text not null, calls integer not null, throttled integer not null,
      input_tokens double precision not null, output_tokens double precision not null, cost double precision,
      primary key (run_id, role, endpoint))`,
  `create table sightings (
      ${RUN_FOREIGN_KEY}, endpoint text not null, kind text not null, value text not null,
      primary key (run_id, endpoint, kind, value))`,
  `create table monthly_costs (
      endpoint text not null, month text not null, cost double precision not null, primary key (endpoint, month))`,
  `create table shares (
      endpoint text not null, holder text not null, slots integer not null, wanted integer not null,
      expires_at double precision not null, primary key (endpoint, holder))`,
  "create table paces (limit_id text primary key, free_at double precision not null)",
  `create table sandboxes (
      name text primary key, fixture text not null, serial integer not null, linger_ms integer not null,
      beats double precision not null, seen_at double precision not null)`,
  `create table sandbox_windows (
      id text primary key, ${RUN_FOREIGN_KEY}, fixture text not null, probe_id text, token text not null, open integer not null,
      listed integer not null, ends_at double precision not null, doubt text, scene text not null)`,
  "create index sandbox_windows_by_token on sandbox_windows (token)",
  "create index sandbox_windows_by_end on sandbox_windows (fixture, ends_at)",
  "create index sandbox_windows_by_probe on sandbox_windows (run_id, probe_id)",
  `create table sandbox_calls (
      id text primary key, ${RUN_FOREIGN_KEY}, window_id text not null, place integer not null, body text not null)`,
  "create index sandbox_calls_by_window on sandbox_calls (window_id, place)",
  "create index sandbox_calls_by_run on sandbox_calls (run_id)",
  "create table offers (name text primary key, pool text not null, body text not null)",
  `create table workers (
      name text primary key, pool text not null, version text not null, catalog text not null,
      seen_at double precision not null)`,
  `create table tokens (
      id text primary key, hash text not null unique, name text not null, team text, access text not null,
      created_at double precision not null, expires_at double precision, revoked_at double precision,
      used_at double precision)`,
  "create index runs_by_team on runs (team, name, created_at)",
  "create index runs_by_state on runs (state)",
];
