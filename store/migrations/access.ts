export const ACCESS_STATEMENTS = [
  `create table access_log (
    id text primary key, created_at double precision not null, actor_kind text not null, actor_id text not null,
    actor text not null, action text not null, outcome text not null, operation text not null,
    team text, agent text, run_id text, detail text)`,
  "create index access_log_by_time on access_log (created_at, id)",
  "create index access_log_by_run on access_log (run_id, created_at)",
  `create table sessions (
    id text primary key, hash text not null unique, subject text not null, name text not null,
    group_names text not null, expires_at double precision not null)`,
  `create table reviews (
    id text primary key, team text, agent text not null, run_id text not null, body text not null,
    created_at double precision not null, withdrawn_at double precision)`,
  "create index reviews_by_agent on reviews (agent)",
];
