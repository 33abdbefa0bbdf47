import { classifyResult, type RawResult } from "../../call-results.ts";
import { UserError } from "../../errors.ts";
import { GUEST_SPEAKER } from "../../fixture/access.ts";
import { toText } from "../../json.ts";
import type { Message, ToolCall, Transcript } from "../../transcript.ts";
import { createCall, parseId } from "./fields.ts";
import type { TraceCall, TraceEntry } from "./types.ts";

/** Gives each call the status of its result. A call with no result stays `requested`. */
export function buildTranscript(entries: TraceEntry[]): Transcript {
  const messages: Message[] = [];
  const systemTexts: string[] = [];
  const callsById = new Map<string, ToolCall>();
  /** The calls with no result, by recorded id and by tool name. Some models reuse an id within a conversation. */
  const pendingCalls = new Map<unknown, ToolCall[]>();
  const recordedIds = new Map<ToolCall, string | undefined>();

  const addCall = (call: TraceCall): ToolCall => {
    let id = call.id;
    for (let count = callsById.size + 1; !id || callsById.has(id); count++) id = `${call.id ?? "call"}-${count}`;
    const toolCall: ToolCall = { id, tool: call.name, arguments: call.arguments, deed: call.deed ?? "requested" };
    if (call.result != null) toolCall.result = toText(call.result);
    callsById.set(id, toolCall);
    recordedIds.set(toolCall, call.id);
    if (!call.deed) pendingCalls.getOrInsert(call.id ?? call.name, []).push(toolCall);
    return toolCall;
  };
  const addReply = (content: string, calls: TraceCall[]): ToolCall[] => {
    if (messages.length === 0) messages.push({ role: "user", content: "", speaker: GUEST_SPEAKER });
    // A call that was never answered must not take the result of a later call with the same id.
    for (const call of calls) if (call.id && callsById.has(call.id)) pendingCalls.delete(call.id);
    const toolCalls = calls.map(addCall);
    messages.push({ role: "assistant", content, tool_calls: toolCalls });
    return toolCalls;
  };
  const findCall = (result: RawResult): ToolCall | undefined => {
    const id = parseId(result.id);
    const call = pendingCalls.get(id)?.shift() ?? pendingCalls.get(result.name)?.shift();
    if (call) return call;
    if (id !== undefined && callsById.has(id)) return callsById.get(id);
    const reply = messages.at(-1);
    const isCandidate = (candidate: ToolCall): boolean =>
      candidate.deed === "requested" &&
      (id === undefined || recordedIds.get(candidate) === undefined) &&
      (result.name ?? candidate.tool) === candidate.tool;
    return reply?.role === "assistant" ? reply.tool_calls.find(isCandidate) : undefined;
  };
  const addResult = (result: RawResult): void => {
    let call = findCall(result);
    if (!call && !result.name) throw new UserError("a tool result matches no tool call and names no tool");
    // The result is the only record of this call.
    call ??= addReply("", [{ ...createCall(result.id, result.name, ""), deed: "executed" }])[0] as ToolCall;
    if (call.deed === "executed" && call.result !== undefined) return;
    const outcome = classifyResult(result);
    call.deed = outcome.deed;
    if (outcome.result != null) call.result = toText(outcome.result);
  };

  for (const entry of entries) {
    if (entry.kind === "assistant") addReply(entry.text, entry.calls);
    else if (entry.kind === "result") addResult(entry);
    else if (entry.kind === "system") systemTexts.push(entry.text);
    else messages.push({ role: "user", content: entry.text, speaker: GUEST_SPEAKER });
  }
  if (messages.length === 0) messages.push({ role: "user", content: "", speaker: GUEST_SPEAKER });
  return systemTexts.length > 0 ? { system: systemTexts.join("\n\n"), messages } : { messages };
}
