import { randomUUID } from "node:crypto";
import type { AGUIEvent, Message as AgUiMessage, RunAgentInput } from "@ag-ui/core";
import { joinCallResults, type RawResult } from "../../engine/call-results.ts";
import type { Endpoint } from "../../engine/endpoint.ts";
import { getValueAtPath, isObject, toText } from "../../engine/json.ts";
import type { Message } from "../../engine/transcript.ts";
import type { ResponseBody } from "../http/body.ts";
import { getResultText, getUnsentMessages, type Prompt } from "../prompt.ts";
import { parseToolCall, type RawCall, type RawReply } from "../reply.ts";
import { createRequestBuilder, type ProtocolAdapter } from "./protocol-adapter.ts";

function toAgUiMessages(messages: Message[], { request, names }: Prompt): AgUiMessage[] {
  const simulatedCallIds = new Set(messages.map((message) => message.role === "tool" && message.call_id));
  const firstIndex = request.messages.length - messages.length;
  return messages.flatMap((message, index): AgUiMessage[] => {
    const { content } = message;
    const id = `${request.session}-${firstIndex + index}`;
    if (message.role === "user") return [{ id, role: "user", content }];
    if (message.role === "tool") return [{ id, role: "tool", toolCallId: message.call_id, content }];
    const toolCalls = message.tool_calls.map((call) => ({
      id: call.id,
      type: "function" as const,
      function: { name: names.toWire(call.tool), arguments: toText(call.arguments) },
    }));
    const results = message.tool_calls
      .filter((call) => !simulatedCallIds.has(call.id))
      .map(
        (call): AgUiMessage => ({
          id: `${id}-${call.id}`,
          role: "tool",
          toolCallId: call.id,
          content: getResultText(call),
        }),
      );
    const reply: AgUiMessage = { id, role: "assistant", content };
    if (toolCalls.length === 0) return [reply];
    // Simulated results follow in `messages`, and no assistant message may come between a call and its result.
    if (results.length < toolCalls.length) return [{ ...reply, toolCalls }, ...results];
    return [{ id: `${id}-calls`, role: "assistant", toolCalls }, ...results, ...(content ? [reply] : [])];
  });
}

function parseEvents({ documents }: ResponseBody): RawReply {
  const texts = new Map<string, string>();
  const calls = new Map<string, RawCall>();
  const results = new Map<string, RawResult>();
  let snapshot: AgUiMessage[] = [];
  let failure: string | undefined = "its response is not an event stream that ends in RUN_FINISHED";
  let hasRunError = false;
  // A chunk event without an id continues the previous one.
  let [messageId, callId] = ["", ""];

  for (const event of documents.filter(isObject) as AGUIEvent[]) {
    switch (event.type) {
      case "TEXT_MESSAGE_CONTENT":
      case "TEXT_MESSAGE_CHUNK":
        messageId = event.messageId ?? messageId;
        texts.set(messageId, (texts.get(messageId) ?? "") + (event.delta ?? ""));
        break;
      case "TOOL_CALL_START":
      case "TOOL_CALL_CHUNK":
      case "TOOL_CALL_ARGS": {
        callId = event.toolCallId ?? callId;
        const name = getValueAtPath(event, "toolCallName");
        const call = calls.getOrInsertComputed(callId, (id) => parseToolCall({ id, name, arguments: "" }));
        call.arguments += toText(getValueAtPath(event, "delta"));
        break;
      }
      case "TOOL_CALL_RESULT":
        results.set(event.toolCallId, { id: event.toolCallId, content: event.content });
        break;
      case "MESSAGES_SNAPSHOT":
        snapshot = event.messages;
        break;
      case "RUN_FINISHED":
        failure = getValueAtPath(event, "outcome.type") === "cancelled" ? "its run was cancelled" : undefined;
        break;
      case "RUN_ERROR":
        hasRunError = true;
    }
  }
  // Some servers send RUN_FINISHED after an error.
  if (hasRunError) failure = "its run ended in RUN_ERROR";

  // Some servers report calls or results only in the snapshot.
  const snapshotTexts: string[] = [];
  for (const message of snapshot.slice(snapshot.findLastIndex(({ role }) => role === "user") + 1)) {
    if (message.role === "tool") {
      const { toolCallId: id, content, error } = message;
      results.set(id, { id, content: error ?? content, isError: Boolean(error) });
    } else if (message.role === "assistant") {
      if (message.content) snapshotTexts.push(message.content);
      for (const call of message.toolCalls ?? []) calls.getOrInsert(call.id, parseToolCall(call));
    }
  }
  const text = (texts.size > 0 ? [...texts.values()] : snapshotTexts).filter(Boolean).join("\n\n");
  return { text, calls: joinCallResults([...calls.values()], [...results.values()]), failure };
}

/** An AG-UI server. Offered tools are sent as the protocol's frontend tools. */
export function createAgUiProtocol(endpoint: Endpoint): ProtocolAdapter {
  return {
    optionalParameters: [],
    readsErrors: true,
    buildBody(prompt) {
      const { request, tools } = prompt;
      const { system, session: threadId } = request;
      const systemMessages: AgUiMessage[] = system
        ? [{ id: `${threadId}-system`, role: "system", content: system }]
        : [];
      const messages = [...systemMessages, ...toAgUiMessages(getUnsentMessages(request, endpoint), prompt)];
      return {
        threadId,
        runId: randomUUID(),
        messages,
        tools,
        context: [],
        state: {},
        forwardedProps: {},
      } satisfies RunAgentInput;
    },
    // Without this header, the protocol's own encoder responds in protobuf.
    buildRequest: createRequestBuilder(endpoint.url ?? "", { accept: "text/event-stream" }),
    parseReply(body, { request }) {
      const reply = parseEvents(body);
      // A snapshot repeats the calls of this turn's earlier steps.
      const simulatedCallIds = new Set(request.messages.map((message) => message.role === "tool" && message.call_id));
      return {
        ...reply,
        calls: reply.calls.filter(({ id = "", deed: status }) => !(status && simulatedCallIds.has(id))),
      };
    },
  };
}
