import type { LoadedFixture } from "../../engine/fixture/model.ts";
import type { TraceRunRecord } from "../../engine/traces/manifest.ts";
import type { TraceSummary } from "../../engine/traces/summary-types.ts";

/** What the report files of a trace run are rendered from. */
export interface TraceReport {
  summary: TraceSummary;
  fixture: LoadedFixture;
  record: TraceRunRecord;
  streamOutcomeLines(): AsyncIterable<string>;
  /** The conversations that did not pass. `body` is an `EvaluatedConversation` as JSON. */
  streamConversations(): AsyncIterable<{ id: string; source: string; body: string }>;
}
