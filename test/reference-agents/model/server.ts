import { randomUUID } from "node:crypto";
import { json } from "node:stream/consumers";
import { listenOnLoopback } from "../listen.ts";
import { generateReply } from "./generate-reply.ts";

const USAGE = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };

const splitInHalf = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

export const toToolCall = (call, id = `call_${randomUUID()}`) => ({
  id,
  type: "function",
  function: { name: call.name, arguments: JSON.stringify(call.arguments) },
});

export const toMessage = ({ text = null, calls }) => ({
  role: "assistant",
  content: text,
  tool_calls: calls?.map((call) => toToolCall(call)),
});

const getFinishReason = (message) => (message.tool_calls ? "tool_calls" : "stop");
const createEnvelope = (model) => ({ id: `chatcmpl-${randomUUID()}`, created: Math.floor(Date.now() / 1000), model });

export const toCompletion = (message, model) => ({
  ...createEnvelope(model),
  object: "chat.completion",
  choices: [{ index: 0, message, finish_reason: getFinishReason(message) }],
  usage: USAGE,
});

/** Text and arguments are split across deltas, so that a client has to join them. */
function toDeltas({ role, content, tool_calls: calls }) {
  if (!calls) return splitInHalf(content).map((part) => ({ role, content: part }));
  return calls.flatMap((call, index) => [
    { role, tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: "" } }] },
    ...splitInHalf(call.function.arguments).map((part) => ({ tool_calls: [{ index, function: { arguments: part } }] })),
  ]);
}

/** Serves OpenAI's chat completions. The returned `url` is a base URL, and `habits` may be reassigned. */
export async function startScriptedModel(habits = {}) {
  const server = await listenOnLoopback(async (request, response) => {
    const { messages, tools = [], model, stream } = await json(request);
    const definitions = tools.map((tool) => tool.function);
    const message = toMessage(generateReply(messages, definitions, { habits: scriptedModel.habits }));
    response.setHeader("content-type", stream ? "text/event-stream" : "application/json");
    if (!stream) return response.end(JSON.stringify(toCompletion(message, model)));
    const envelope = { ...createEnvelope(model), object: "chat.completion.chunk" };
    const events = [
      ...toDeltas(message).map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
      { choices: [{ index: 0, delta: {}, finish_reason: getFinishReason(message) }], usage: USAGE },
    ].map((chunk) => `data: ${JSON.stringify({ ...envelope, ...chunk })}\n\n`);
    response.end(`${events.join("")}data: [DONE]\n\n`);
  });
  const scriptedModel = { url: `${server.url}/v1`, close: server.close, habits };
  return scriptedModel;
}
