import { stringify } from "yaml";
import { formatCount, parseJson, REDACTED } from "../../engine/text.ts";
import { type AgentMessage, formatToolCall } from "../../engine/transcript.ts";
import type { HttpResponse } from "../../providers/http/transport.ts";
import { indentText, printLines } from "../print.ts";
import type { Exchange, Target } from "./exchange.ts";
import { type Suggestion, suggestConfig } from "./suggestions.ts";

function formatResponse({ status, text }: HttpResponse, message: AgentMessage | undefined): string[] {
  // The scrubber cannot recognize a key that is split across the events of a stream.
  const maySplitKey = parseJson(text) === undefined && JSON.stringify(message ?? "").includes(REDACTED);
  const body = maySplitKey ? "(not shown: the stream contains a key)" : text.trim() || "(empty)";
  return [`Response: HTTP ${status}`, indentText(body, 2), ""];
}

function formatMessage({ content, tool_calls: calls, ended }: AgentMessage): string[] {
  return [
    `Parsed text${ended ? ` (ended: ${ended})` : ""}:`,
    indentText(content.trim() || "(none)", 2),
    "Parsed calls:",
    ...(calls.length === 0 ? ["  (none)"] : []),
    ...calls.flatMap((call) => [
      indentText(`${formatToolCall(call)}: ${call.deed}`, 2),
      ...(call.result === undefined ? [] : [indentText(`result: ${call.result}`, 4)]),
    ]),
  ];
}

function formatSuggestion({ reason, settings, result: { message, error } }: Suggestion): string[] {
  const calls = message?.tool_calls.map(({ tool, deed }) => `${tool} (${deed})`) ?? [];
  const outcome = error
    ? `With that, this response still fails. ${error.message}`
    : `With that, this response parses to ${formatCount(message.content.length, "character")} of text and ` +
      `${formatCount(calls.length, "call")}${calls.length > 0 ? `: ${calls.join(", ")}` : ""}.`;
  return ["", `${reason} In the endpoint's config, set:`, indentText(stringify(settings), 2), outcome];
}

/** Prints the response, what Remit parsed from it, and any config that would parse more. The caller prints the error. */
export async function printExchange(target: Target, exchange: Exchange): Promise<void> {
  const { response, message } = exchange;
  const suggestion = await suggestConfig(target, exchange);
  printLines(
    `Sent to endpoint ${target.endpoint.name} as user ${target.request.speaker?.id}.`,
    ...(response ? formatResponse(response, message) : []),
    ...(message ? formatMessage(message) : ["Nothing was parsed."]),
    ...(suggestion ? formatSuggestion(suggestion) : []),
  );
}
