import type { Endpoint } from "../../engine/endpoint.ts";
import { getValueAtPath, isObject, toText } from "../../engine/json.ts";
import { extractVisibleText } from "../../engine/message-content.ts";
import { parseToolCall, type RawReply } from "../reply.ts";
import { CallError } from "../types.ts";
import { toChatMessages } from "./openai-messages.ts";
import { createRequestBuilder, type ProtocolAdapter } from "./protocol-adapter.ts";
import { createTemplateFiller } from "./template.ts";

/** A configurable JSON protocol. For a stream, the values at `reply_path` in all events are concatenated. */
export function createCustomProtocol(endpoint: Endpoint): ProtocolAdapter {
  const { url = "", request_template: template = {}, reply_path: path = "$", stream } = endpoint;
  return {
    optionalParameters: [],
    buildBody: createTemplateFiller(endpoint, template, toChatMessages),
    buildRequest: createRequestBuilder(url, stream ? { accept: "text/event-stream" } : {}),
    parseReply({ documents }) {
      const values = documents.map((document) => getValueAtPath(document, path)).filter((value) => value !== undefined);
      if (values.length === 0)
        throw new CallError("malformed", `its response has nothing at ${path}. Check reply_path`);
      const chunks = values.map(parseReplyValue);
      return { text: chunks.map(({ text }) => text).join(""), calls: chunks.flatMap(({ calls }) => calls) };
    },
  };
}

/** Accepts a string, a list of text parts, or a message with `content` and `tool_calls`. Other JSON is serialized. */
export function parseReplyValue(value: unknown): RawReply {
  if (isObject(value) && ("content" in value || "tool_calls" in value)) {
    return {
      text: parseReplyValue(value.content).text,
      calls: [value.tool_calls ?? []].flat().map((call) => parseToolCall(call)),
    };
  }
  if (value === null || value === undefined) return { text: "", calls: [] };
  const isParts =
    Array.isArray(value) && (extractVisibleText(value) !== "" || value.every((part) => getValueAtPath(part, "type")));
  return { text: isParts ? extractVisibleText(value) : toText(value), calls: [] };
}
