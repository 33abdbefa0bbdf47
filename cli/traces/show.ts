import { getTraceSummary } from "../../client/traces/reports.ts";
import { renderTraceConversation, renderTraceTerminalReport } from "../../reports/traces/terminal.ts";
import type { Store } from "../../store/store.ts";
import { getStoredConversation } from "../../store/traces.ts";
import { getTerminalOptions, printJson } from "../results/output.ts";

export async function showTraceRun(
  store: Store,
  runId: string,
  conversationId: string | undefined,
  json = false,
): Promise<void> {
  if (conversationId === undefined) {
    const summary = await getTraceSummary(store, runId);
    return json ? printJson(summary) : console.log(renderTraceTerminalReport(summary, getTerminalOptions()));
  }
  const conversation = await getStoredConversation(store, runId, conversationId);
  return json ? printJson(conversation) : console.log(renderTraceConversation(conversation, getTerminalOptions()));
}
