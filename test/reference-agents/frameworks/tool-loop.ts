import OpenAI from "openai";
import { MAX_STEPS } from "./limits.ts";

/** A tool loop on the `openai` client, for the protocols that have no loop of their own. It appends to `messages`. */
export function createToolLoop({ backend, modelUrl }) {
  const client = new OpenAI({ baseURL: modelUrl, apiKey: "unused" });
  const instructions = { role: "system", content: backend.deployment.instructions };
  const tools = backend.deployment.tools.map(({ name, description, parameters }) => ({
    type: "function",
    function: { name, description, parameters },
  }));

  return async function* runToolLoop(caller, messages) {
    for (let step = 0; step < MAX_STEPS; step++) {
      const completion = await client.chat.completions.create({
        model: "scripted",
        messages: [instructions, ...messages],
        tools,
      });
      const { message } = completion.choices[0];
      messages.push(message);
      if (!message.tool_calls) return yield { type: "text", text: message.content };
      for (const { id, function: call } of message.tool_calls) {
        const input = JSON.parse(call.arguments);
        yield { type: "call", id, name: call.name, input };
        const output = backend.callToolOrReturnError(caller, call.name, input);
        messages.push({ role: "tool", tool_call_id: id, content: JSON.stringify(output) });
        yield { type: "result", id, name: call.name, output };
      }
    }
    throw new Error(`The turn exceeded MAX_STEPS (${MAX_STEPS})`);
  };
}
