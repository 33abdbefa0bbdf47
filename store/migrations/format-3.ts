// Store format 3 adds the tables of trace runs. No existing table changes.
const CHUNK_COLUMNS = `run_id text not null references runs (id) on delete cascade,
  shard_index integer not null, chunk_index integer not null`;

export const FORMAT_3_STATEMENTS = [
  `create table trace_chunks (
    ${CHUNK_COLUMNS}, is_last integer not null, totals text not null, outcome_lines text not null,
    primary key (run_id, shard_index, chunk_index))`,
  `create table trace_conversations (
    ${CHUNK_COLUMNS}, row_index integer not null, id text not null, source text not null, body text not null,
    primary key (run_id, shard_index, chunk_index, row_index))`,
  `create table trace_spans (
    ${CHUNK_COLUMNS}, partition_shard_index integer not null, body text not null,
    primary key (run_id, partition_shard_index, shard_index, chunk_index))`,
];
