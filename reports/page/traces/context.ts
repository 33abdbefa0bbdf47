import type { TraceSummary } from "../../../engine/traces/summary-types.ts";
import type { EvaluatedConversation } from "../../../engine/traces/trace-run.ts";
import type { ConversationEntry } from "../../traces/conversation-entry.ts";
import type { AddressCodec } from "../navigation.ts";

/** What a link opens. `source` selects among conversations with the same id. */
export type TraceAddress = Partial<Record<"finding" | "conversation" | "source", string>>;

/** Implemented by report.html, which embeds the conversations, and by the service's page. */
export interface TraceContext {
  summary: TraceSummary;
  /** One page of the conversations that did not pass. A null `cursor` is the first page. */
  listConversations(cursor: string | null): Promise<{ items: ConversationEntry[]; next_cursor: string | null }>;
  getConversation(id: string, source?: string): Promise<EvaluatedConversation>;
  addressCodec?: AddressCodec;
}
