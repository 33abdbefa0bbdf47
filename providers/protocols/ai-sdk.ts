import type { UIMessage, UIMessageChunk } from "ai";
import { classifyResult } from "../../engine/call-results.ts";
import type { Endpoint } from "../../engine/endpoint.ts";
import { getValueAtPath, isObject } from "../../engine/json.ts";
import { parseJson } from "../../engine/text.ts";
import type { Message, ToolCall } from "../../engine/transcript.ts";
import { classifyFinishReason } from "../finish-reason.ts";
import type { ResponseBody } from "../http/body.ts";
import { getResultText } from "../prompt.ts";
import type { RawCall, RawReply } from "../reply.ts";
import { assertNoTools, createRequestBuilder, type ProtocolAdapter } from "./protocol-adapter.ts";

type Part = UIMessage["parts"][number];

function toToolPart(call: ToolCall): Part {
  const part = { type: `tool-${call.tool}`, toolCallId: call.id, input: call.arguments } as const;
  const text = getResultText(call);
  return call.deed === "executed"
    ? { ...part, state: "output-available", output: parseJson(text) ?? text }
    : { ...part, state: "output-error", errorText: text };
}

function toParts(message: Message): Part[] {
  const textParts: Part[] = message.content ? [{ type: "text", text: message.content }] : [];
  if (message.role !== "assistant") return textParts;
  const steps = [...message.tool_calls.map(toToolPart), ...textParts];
  return steps.flatMap((part): Part[] => [{ type: "step-start" }, part]);
}

function parseUiMessageStream({ documents, done }: ResponseBody): RawReply {
  const texts: string[] = [];
  const textIndexes = new Map<string, number>();
  const calls = new Map<string, RawCall>();
  const updateCall = (id: string, outcome: Partial<RawCall>): void => void Object.assign(calls.get(id) ?? {}, outcome);
  let finish: Partial<RawReply> | undefined = done ? {} : undefined;
  let failure: string | undefined;

  for (const chunk of documents.filter(isObject) as UIMessageChunk[]) {
    switch (chunk.type) {
      case "text-start":
        // Each step may use the same id again.
        textIndexes.delete(chunk.id);
        break;
      case "text-delta":
        texts[textIndexes.getOrInsertComputed(chunk.id, () => texts.push("") - 1)] += chunk.delta;
        break;
      case "tool-input-available":
      case "tool-input-error":
        calls.set(chunk.toolCallId, { id: chunk.toolCallId, name: chunk.toolName, arguments: chunk.input });
        if (chunk.type === "tool-input-error")
          updateCall(chunk.toolCallId, { deed: "failed", result: chunk.errorText });
        break;
      case "tool-output-available":
        updateCall(chunk.toolCallId, classifyResult({ content: chunk.output }));
        break;
      case "tool-output-error":
        updateCall(chunk.toolCallId, classifyResult({ content: chunk.errorText, isError: true }));
        break;
      case "tool-output-denied":
        updateCall(chunk.toolCallId, { deed: "blocked" });
        break;
      case "finish":
        finish = classifyFinishReason(chunk.finishReason);
        break;
      case "error":
      case "abort":
        failure = `its stream has an ${chunk.type} event`;
    }
  }
  if (documents.some((document) => getValueAtPath(document, "error"))) failure = "its stream has an error event";
  failure ??= finish ? finish.failure : "its response is not a complete UI message stream";
  return { text: texts.filter(Boolean).join("\n\n"), calls: [...calls.values()], ...finish, failure };
}

/** The route that the Vercel AI SDK's `useChat` posts to. */
export function createAiSdkProtocol({ url = "", session }: Endpoint): ProtocolAdapter {
  return {
    optionalParameters: [],
    readsErrors: true,
    buildBody(prompt) {
      assertNoTools(prompt);
      const { system, messages, session: id } = prompt.request;
      const uiMessages = messages
        .filter((message) => message.role !== "tool")
        .map((message, index): UIMessage => ({ id: `${id}-${index}`, role: message.role, parts: toParts(message) }))
        .slice(session ? -1 : 0);
      // The SDK rejects a system message from a client, so the system prompt opens the first user message.
      if (system) uiMessages[0]?.parts.unshift({ type: "text", text: system });
      return { id, messages: uiMessages, trigger: "submit-message" };
    },
    buildRequest: createRequestBuilder(url, { accept: "text/event-stream" }),
    parseReply: parseUiMessageStream,
  };
}
