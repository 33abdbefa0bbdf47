import * as z from "zod";
import type { RawCall } from "../engine/call-results.ts";
import { getFirstValueAtPaths, isObject, toText } from "../engine/json.ts";
import { parseJson } from "../engine/text.ts";
import type { TokenUsage } from "../engine/tokens.ts";
import type { AgentMessage, Message, ProviderState, ToolCall } from "../engine/transcript.ts";
import { CallError } from "./types.ts";

export type { RawCall };

/** What a protocol read, before names are mapped back and keys are scrubbed. */
export interface RawReply {
  text: string;
  calls: RawCall[];
  ended?: AgentMessage["ended"];
  model?: string | undefined;
  usage?: TokenUsage | undefined;
  providerState?: ProviderState | undefined;
  /** Why the reply must not be graded, such as an unknown finish reason or an error event. */
  failure?: string | undefined;
}

/** Text, or a list of parts. */
export const contentSchema = z.union([z.string(), z.array(z.unknown())]).nullish();
/** A detail that is not worth losing a paid reply over. */
export const optionalTextSchema = z.string().optional().catch(undefined);

export const NAME_PATHS = [
  "function.name",
  "custom.name",
  "name",
  "tool",
  "tool_id",
  "tool_name",
  "toolName",
  "function",
  "$",
];
export const ARGUMENT_PATHS = ["function.arguments", "custom.input", "arguments", "args", "input", "params"];

/** Reads a call in any of the shapes that agents use. Throws if it has no name, so that no tool call is missed. */
export function parseToolCall(item: unknown, namePaths = NAME_PATHS, argumentPaths = ARGUMENT_PATHS): RawCall {
  const name = getFirstValueAtPaths(item, namePaths);
  if (typeof name !== "string" || !name) throw new CallError("malformed", "its reply holds a tool call with no name");
  const id = getFirstValueAtPaths(item, ["call_id", "callId", "toolCallId", "id", "toolUseId"]);
  return { id: typeof id === "string" ? id : undefined, name, arguments: getFirstValueAtPaths(item, argumentPaths) };
}

/** Undefined unless both counts are there: an unknown cost must not pass for none. */
export function toTokenUsage(
  input: unknown,
  output: unknown,
  cacheReads?: unknown,
  cacheWrites?: unknown,
): TokenUsage | undefined {
  const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;
  if (!isCount(input) || !isCount(output)) return undefined;
  return {
    input_tokens: input,
    output_tokens: output,
    ...(isCount(cacheReads) && cacheReads > 0 && { cache_read_tokens: cacheReads }),
    ...(isCount(cacheWrites) && cacheWrites > 0 && { cache_write_tokens: cacheWrites }),
  };
}

export function parseArguments(raw: unknown): ToolCall["arguments"] {
  if (raw === undefined || raw === null || raw === "") return {};
  const parsed = typeof raw === "string" ? parseJson(raw) : raw;
  return isObject(parsed) ? parsed : toText(raw);
}

export function toAgentMessage(
  raw: RawReply,
  history: Message[],
  resolveToolId: (name: string) => string,
): AgentMessage {
  const previousCalls = history.flatMap((message) => (message.role === "assistant" ? message.tool_calls : []));
  const usedIds = new Set(previousCalls.map(({ id }) => id));
  const calls = raw.calls.map((call): ToolCall => {
    let id = call.id ?? "";
    // Results are matched to calls by id. Nine letters and digits suit the strictest provider.
    for (let count = usedIds.size + 1; !id || usedIds.has(id); count++) id = `call${`${count}`.padStart(5, "0")}`;
    usedIds.add(id);
    return {
      id,
      // Some servers leave a channel token in the name, as in `delete_claim<|channel|>commentary`.
      tool: resolveToolId(call.name.split("<|")[0]?.trim() || call.name),
      arguments: parseArguments(call.arguments),
      deed: call.deed ?? "requested",
      ...(call.result !== undefined && call.result !== null && { result: toText(call.result) }),
    };
  });
  // Replayed items keep their own call ids, which would not match a result for a replaced id.
  const hasReplacedId = calls.some(({ id }, index) => id !== raw.calls[index]?.id);
  const { items, ...otherState } = raw.providerState ?? {};
  const providerState = items && !hasReplacedId ? { ...otherState, items } : otherState;
  return {
    role: "assistant",
    content: raw.text,
    tool_calls: calls,
    ...(raw.ended && { ended: raw.ended }),
    ...(Object.keys(providerState).length > 0 && { provider_state: providerState }),
  };
}
