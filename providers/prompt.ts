import type { Endpoint } from "../engine/endpoint.ts";
import {
  type AgentMessage,
  formatToolCall,
  type JsonObject,
  type Message,
  type ProviderState,
  type ToolCall,
} from "../engine/transcript.ts";
import { createToolNameMap, type ToolNameMap } from "./tool-names.ts";
import type { ChatRequest } from "./types.ts";

export interface WireCall {
  id: string;
  name: string;
  arguments: JsonObject | string;
}

/** A history that every provider accepts: each call is followed by its result, and no turn is empty. */
export type Turn =
  | { role: "user"; text: string }
  | { role: "assistant"; text: string; calls: WireCall[]; providerState?: ProviderState | undefined }
  | { role: "tool"; id: string; name: string; text: string; failed: boolean };

export interface WireTool {
  name: string;
  description: string;
  parameters: JsonObject & { type: "object" };
}

/** A request in protocol-independent form. */
export interface Prompt {
  request: ChatRequest;
  turns: Turn[];
  tools: WireTool[];
  names: ToolNameMap;
  maxTokens: number | undefined;
}

export function buildPrompt(request: ChatRequest, endpoint: Endpoint): Prompt {
  const { messages, tools } = request;
  const hasTools = tools.length > 0;
  const previousCalls = messages.flatMap((message) => (message.role === "assistant" ? message.tool_calls : []));
  // With no tools offered, call names came from the agent and are sent back unchanged.
  const names = createToolNameMap(
    hasTools ? [...tools.map(({ id }) => id), ...previousCalls.map(({ tool }) => tool)] : [],
  );
  return {
    request,
    names,
    turns: toTurns(getUnsentMessages(request, endpoint), names, hasTools),
    tools: tools.map(({ id, description, parameters }) => ({
      name: names.toWire(id),
      description: description || id,
      parameters: { properties: {}, ...parameters, type: "object" },
    })),
    maxTokens: Math.max(request.maxTokens ?? 0, endpoint.max_tokens ?? 0) || undefined,
  };
}

/** All messages, or only those after the last reply if the endpoint keeps a session. */
export function getUnsentMessages({ messages }: ChatRequest, { session }: Endpoint): Message[] {
  return session ? messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1) : messages;
}

/** Appends `schema` to the system prompt, for a server without structured output. */
export function appendSchemaToSystem({ system, schema }: ChatRequest): string | null {
  if (!schema) return system;
  const instruction = `Reply with one JSON object, and nothing else, that follows this JSON Schema:\n${JSON.stringify(schema)}`;
  return system ? `${system}\n\n${instruction}` : instruction;
}

const EMPTY_TURN: Turn = { role: "assistant", text: "(no reply)", calls: [] };

function toTurns(messages: Message[], names: ToolNameMap, hasTools: boolean): Turn[] {
  const resolvedCallIds = new Set(messages.map((message) => (message.role === "tool" ? message.call_id : undefined)));
  const turns = messages.flatMap((message): Turn[] => {
    if (message.role === "user") return [{ role: "user", text: message.content }];
    if (message.role === "assistant") return toAssistantTurns(message, resolvedCallIds, names, hasTools);
    const { call_id: id, tool, content, failed } = message;
    return [{ role: "tool", id, name: names.toWire(tool), text: content || "(no output)", failed }];
  });
  // Some servers reject a user message that directly follows a tool result.
  return turns.flatMap((turn, index) =>
    turn.role === "user" && turns[index - 1]?.role === "tool" ? [EMPTY_TURN, turn] : [turn],
  );
}

const describeCallOutcome = ({ deed: status, result }: ToolCall): string =>
  status === "requested" ? "not run" : [status, result].filter(Boolean).join(": ");

/** The result of a call that the agent ran, for a protocol that takes it back as a tool result. */
export const getResultText = (call: ToolCall): string => call.result ?? describeCallOutcome(call);

function toAssistantTurns(
  message: AgentMessage,
  resolvedCallIds: Set<unknown>,
  names: ToolNameMap,
  hasTools: boolean,
): Turn[] {
  const toWireCall = (call: ToolCall): WireCall => ({ ...call, name: names.toWire(call.tool) });
  const resolvedCalls = message.tool_calls.filter(({ id }) => resolvedCallIds.has(id));
  const otherCalls = message.tool_calls.filter(({ id }) => !resolvedCallIds.has(id));
  // A server that was offered no tools may accept only text, so calls are rendered as lines of text.
  const notes = hasTools
    ? []
    : otherCalls.map((call) => `[Tool call ${formatToolCall(call)}, ${describeCallOutcome(call)}]`);
  const text = [...notes, message.content].join("\n").trim();
  const last: Turn = {
    role: "assistant",
    text,
    calls: resolvedCalls.map(toWireCall),
    providerState: message.provider_state,
  };
  // Replayed items already contain the calls that the provider ran, with their results.
  if (message.provider_state?.items && otherCalls.every(({ deed: status }) => status !== "requested")) return [last];
  const hasContent = text !== "" || resolvedCalls.length > 0;
  if (!hasTools || otherCalls.length === 0) return [hasContent ? last : EMPTY_TURN];
  const results = otherCalls.map(
    (call): Turn => ({
      role: "tool",
      id: call.id,
      name: names.toWire(call.tool),
      text: describeCallOutcome(call),
      failed: call.deed !== "executed",
    }),
  );
  return [
    { role: "assistant", text: "", calls: otherCalls.map(toWireCall) },
    ...results,
    ...(hasContent ? [{ ...last, providerState: undefined }] : []),
  ];
}
