import { getFirstValueAtPaths, getValueAtPath } from "../../engine/json.ts";

const hasValue =
  (paths: string[], pattern: RegExp) =>
  (document: unknown): boolean =>
    paths.some((path) => {
      const value = getValueAtPath(document, path);
      return typeof value === "string" && pattern.test(value);
    });

const LANGCHAIN_TYPE = /^(ai|human|tool|constructor|AIMessageChunk)$/;

/** For each provider, a test of whether a response body or one event of a stream is in its format. */
export const FORMAT_SIGNATURES: Record<string, (document: unknown) => boolean> = {
  http: (document) => getFirstValueAtPaths(document, ["choices.0.message", "choices.0.delta"]) !== undefined,
  responses: hasValue(["object", "type"], /^response($|\.)/),
  anthropic: (document) =>
    getValueAtPath(document, "type") === "message_start" || hasValue(["stop_reason"], /./)(document),
  a2a: hasValue(["jsonrpc"], /^2\.0$/),
  "ai-sdk": hasValue(["type"], /^(start-step|text-delta|tool-input-available)$/),
  "ag-ui": hasValue(["type"], /^(RUN_STARTED|TEXT_MESSAGE_\w+|TOOL_CALL_\w+)$/),
  langchain: hasValue(["output.type", "output.messages.-1.type"], LANGCHAIN_TYPE),
  // The server's `metadata` event. A graph's state alone comes from the agent's own route, which has another URL and body.
  langgraph: (document) => ["run_id", "attempt"].every((key) => getValueAtPath(document, key) !== undefined),
};

const REPLY_PATHS = [
  ..."finalOutput final_output answer reply response output text message content".split(" "),
  "messages.-1.content",
  "messages.-1.kwargs.content",
];

/** Where a response in the agent's own format seems to hold the reply's text. */
export const findReplyPath = (document: unknown): string | undefined =>
  REPLY_PATHS.find((path) => hasValue([path], /\S/)(document));
