// A run has three stages of shards: the files, the spans by trace id, and the spans by conversation id.

import { crc32 } from "node:zlib";
import { UserError } from "../../engine/errors.ts";
import { truncateText } from "../../engine/text.ts";
import { evaluateConversation } from "../../engine/traces/evaluate-conversation.ts";
import { computeSampleRank, hasSuspectedViolation, listProseRules } from "../../engine/traces/judge-conversation.ts";
import {
  joinSpans,
  parseTraceRecord,
  type TraceConversation,
  type TraceSpan,
} from "../../engine/traces/readers/index.ts";
import { countConversation, TraceTotals } from "../../engine/traces/totals.ts";
import { formatOutcomeLine, type TraceFile, type TraceSpec } from "../../engine/traces/trace-run.ts";
import type { RunRef } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import {
  countStoredChunks,
  insertTraceChunk,
  listPartitionSpans,
  listPendingShards,
  type TraceChunk,
} from "../../store/traces.ts";
import { digestInBackground } from "./input-digest.ts";
import { type JsonRecord, readRecords } from "./read-records.ts";

const RECORDS_PER_CHUNK = 1000;
const CHUNK_BYTES = 16 << 20;
const MAX_ERROR_LENGTH = 300;

const createChunk = (shardIndex: number, chunkIndex: number): TraceChunk => ({
  ...{ shardIndex, chunkIndex, totals: new TraceTotals() },
  ...{ outcomeLines: [], conversations: new Map(), judgeCases: [], spans: new Map() },
});

const getConversationStageIndex = (spec: TraceSpec): number => spec.fileShards.length + spec.spanPartitionCount;

function addSpan(chunk: TraceChunk, span: TraceSpan, stageIndex: number, key: string, spec: TraceSpec): void {
  chunk.spans.getOrInsert(stageIndex + (crc32(key) % spec.spanPartitionCount), []).push(span);
}

function addConversation(chunk: TraceChunk, recorded: TraceConversation, source: string, spec: TraceSpec): void {
  const { fixture } = spec.fixture;
  const evaluation = evaluateConversation(recorded, source, spec);
  const { conversation } = evaluation;
  countConversation(chunk.totals, evaluation, fixture);
  const rowIndex = chunk.outcomeLines.push(formatOutcomeLine(conversation)) - 1;
  if (conversation.outcome !== "pass") chunk.conversations.set(rowIndex, conversation);
  if (!spec.judging) return;
  const sampleRank = listProseRules(fixture).length > 0 ? computeSampleRank(spec.judging.seed, conversation) : null;
  chunk.judgeCases.push({ rowIndex, recorded, source, sampleRank, isSuspected: hasSuspectedViolation(conversation) });
}

function addRecord(chunk: TraceChunk, record: JsonRecord, source: string, spec: TraceSpec): void {
  try {
    const parsed = parseTraceRecord(record.parse(), { format: spec.format, messagesPath: spec.messagesPath });
    if ("spans" in parsed)
      for (const span of parsed.spans) addSpan(chunk, span, spec.fileShards.length, span.traceId, spec);
    else for (const conversation of parsed.conversations) addConversation(chunk, conversation, source, spec);
  } catch (error) {
    // A `RangeError` is a stack overflow on deeply nested JSON.
    if (!(error instanceof UserError || error instanceof RangeError)) throw error;
    chunk.totals.increment("bad_record", [], { source, error: truncateText(error.message, MAX_ERROR_LENGTH) });
  }
}

/** Chunk boundaries depend only on the input, so a retry skips the stored chunks. */
async function auditFiles(
  store: Store,
  ref: RunRef,
  spec: TraceSpec,
  shardIndex: number,
  files: TraceFile[],
): Promise<boolean> {
  const storedChunkCount = await countStoredChunks(store, ref.runId, shardIndex);
  let chunk = createChunk(shardIndex, 0);
  let [recordCount, byteCount] = [0, 0];
  const digests = new Map<string, Promise<string | undefined>>();
  for (const file of files) {
    digests.set(file.name, digestInBackground(file));
    for await (const record of readRecords(file)) {
      const isStored = chunk.chunkIndex < storedChunkCount;
      if (!isStored) addRecord(chunk, record, `${file.name}:${record.number}`, spec);
      byteCount += record.byteCount;
      if (++recordCount < RECORDS_PER_CHUNK && byteCount < CHUNK_BYTES) continue;
      if (!isStored && !(await insertTraceChunk(store, ref, spec, chunk, false))) return false;
      chunk = createChunk(shardIndex, chunk.chunkIndex + 1);
      [recordCount, byteCount] = [0, 0];
    }
  }
  if (chunk.chunkIndex < storedChunkCount - 1)
    throw new UserError(`${files[0]?.name} has changed since the run started. Start a new run.`);
  for (const [name, pendingDigest] of digests) {
    const digest = await pendingDigest;
    if (digest) chunk.totals.increment("input_digest", [name, digest]);
  }
  return insertTraceChunk(store, ref, spec, chunk, true);
}

/** Evaluates one shard and stores its results. Returns false if the run has stopped. */
export async function auditShard(store: Store, ref: RunRef, spec: TraceSpec, shardIndex: number): Promise<boolean> {
  const files = spec.fileShards[shardIndex];
  if (files) return auditFiles(store, ref, spec, shardIndex, files);
  const spans = await listPartitionSpans(store, ref.runId, shardIndex);
  const chunk = createChunk(shardIndex, 0);
  const conversationStageIndex = getConversationStageIndex(spec);
  if (shardIndex >= conversationStageIndex) {
    for (const conversation of joinSpans(spans)) addConversation(chunk, conversation, "spans", spec);
  } else {
    // A conversation can have several traces, and often only one span of each names it.
    for (const [traceId, traceSpans] of Map.groupBy(spans, (span) => span.traceId)) {
      const sortedSpans = traceSpans.toSorted((a, b) => (a.startTime ?? 0) - (b.startTime ?? 0));
      const key = sortedSpans.find((span) => span.conversationId)?.conversationId ?? traceId;
      for (const span of traceSpans) addSpan(chunk, span, conversationStageIndex, key, spec);
    }
  }
  return insertTraceChunk(store, ref, spec, chunk, true);
}

/** The unfinished shards of the earliest stage that has any. */
export async function listReadyShards(store: Store, runId: string, spec: TraceSpec): Promise<number[]> {
  const pending = await listPendingShards(store, runId, spec.fileShards.length);
  const earlierStage = pending.filter((index) => index < getConversationStageIndex(spec));
  return earlierStage.length > 0 ? earlierStage : pending;
}
