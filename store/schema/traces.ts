export interface ChunkKey {
  run_id: string;
  shard_index: number;
  chunk_index: number;
}

export interface TraceTables {
  /** A checkpoint of a shard. `outcome_lines` is its part of conversations.jsonl. */
  trace_chunks: ChunkKey & { is_last: number; totals: string; outcome_lines: string };
  /** The conversations that did not pass. `id` and `source` are JSON strings, because PostgreSQL rejects a NUL. */
  trace_conversations: ChunkKey & { row_index: number; id: string; source: string; body: string };
  /** Spans that wait for the rest of their trace. They are deleted when their partition has been evaluated. */
  trace_spans: ChunkKey & { partition_shard_index: number; body: string };
  /** Conversations that wait for the judges. Each is deleted when its verdict is applied. */
  trace_judge_cases: ChunkKey & { row_index: number; is_suspected: number; sample_rank: number | null; body: string };
  /** What the finished runs of a trace source have read. */
  trace_source_files: {
    source: string;
    name: string;
    byte_count: number;
    head_digest: string;
    digest: string;
    version: string;
  };
}
