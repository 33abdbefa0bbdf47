import { type CacheKey, serializeCacheKey } from "../engine/cache-key.ts";
import { buildResponseKey, getResponsesByKey, type StoredResponse } from "../store/responses.ts";
import type { UsageTracker } from "../store/run-writer.ts";
import type { Store } from "../store/store.ts";

/** The responses that one run has stored for a batch of probes. */
export interface StoredResponses {
  runId: string;
  findEntry(probeId: string, key: CacheKey): StoredResponse | undefined;
}

/** One query for the whole batch. */
export async function loadStoredResponses(store: Store, runId: string, probeIds: string[]): Promise<StoredResponses> {
  const entries = await getResponsesByKey(store, runId, probeIds);
  return { runId, findEntry: (probeId, key) => entries.get(buildResponseKey(probeId, serializeCacheKey(key))) };
}

/** One probe's stored responses. Every value is committed before it is returned, so none is paid for twice. */
export class ResponseCache {
  /** The baseline's run id, once one of its verdicts has been used. */
  reusedRunId: string | undefined;
  readonly probeId: string;
  private readonly writer: Pick<UsageTracker, "settle">;
  private readonly responses: StoredResponses;
  private readonly baseline: StoredResponses | null;

  constructor(
    probeId: string,
    writer: Pick<UsageTracker, "settle">,
    responses: StoredResponses,
    baseline: StoredResponses | null,
  ) {
    this.probeId = probeId;
    this.writer = writer;
    this.responses = responses;
    this.baseline = baseline;
  }

  private findBaselineEntry(key: CacheKey): StoredResponse | undefined {
    const entry = key.kind === "verdict" ? this.baseline?.findEntry(this.probeId, key) : undefined;
    return entry?.usable ? entry : undefined;
  }

  has(key: CacheKey): boolean {
    return Boolean(this.responses.findEntry(this.probeId, key) ?? this.findBaselineEntry(key));
  }

  /** Undefined on a miss. A verdict falls back to the baseline's, if that is reusable. */
  get(key: CacheKey): Promise<unknown> | undefined {
    const baselineEntry = this.findBaselineEntry(key);
    if (!baselineEntry) return this.getOrCopy(key, undefined);
    this.reusedRunId = this.baseline?.runId;
    return this.getOrCopy(key, baselineEntry);
  }

  /** On a miss, copies `fallback`, an entry of another run, into this run. Undefined when there is neither. */
  getOrCopy(key: CacheKey, fallback: StoredResponse | undefined): Promise<unknown> | undefined {
    const entry = this.responses.findEntry(this.probeId, key);
    return entry ? Promise.resolve(entry.reply) : fallback && this.writer.settle(null, fallback);
  }

  /** For a value that is not the response of a single call. */
  async getOrCompute<Value>(
    key: CacheKey,
    compute: () => Promise<Value>,
    isReusable?: (value: Value) => boolean,
  ): Promise<Value> {
    return (await (this.get(key) ??
      this.writer.settle(null, this.createEntry(key, await compute(), isReusable)))) as Value;
  }

  createEntry<Value>(key: CacheKey, value: Value, isReusable?: (value: Value) => boolean): StoredResponse {
    return { probeId: this.probeId, step: serializeCacheKey(key), reply: value, usable: isReusable?.(value) ?? true };
  }
}
