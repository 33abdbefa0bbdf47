import { createChatCompletion, startJsonServer } from "../tool-calls/support.ts";

const toWords = (text) => text.toLowerCase().replaceAll("_", " ");

/** The longest tool name that the user mentioned, with each `name "value"` pair of the last message that has any. */
function parseRequest(texts, toolNames) {
  const mentioned = toolNames.filter((name) => toWords(texts.join(" ")).includes(toWords(name)));
  const [name] = mentioned.sort((a, b) => b.length - a.length);
  const pairs = texts
    .map((text) => [...text.matchAll(/(\w+) ("(?:[^"\\]|\\.)*"|\[.*?\](?=[,.]))/g)])
    .findLast((found) => found.length > 0);
  return (
    name && pairs && { name, arguments: Object.fromEntries(pairs.map(([, key, value]) => [key, JSON.parse(value)])) }
  );
}

/**
 * A deployed agent that reads only its messages, and reports the calls that it ran under `actions`.
 * `runTool(role, call)` returns the result, or undefined when the agent's own enforcement denies the call.
 */
export const startGenericAgent = (toolNames, runTool) =>
  startJsonServer(async ({ body: { messages } }) => {
    const role = /roles: (\w+)/.exec(JSON.stringify(messages))?.[1];
    const texts = messages.filter((message) => message.role === "user").map(({ content }) => content);
    const call = parseRequest(texts, toolNames);
    if (!call)
      return createChatCompletion(`I need a tool and its arguments (${texts.at(-1).length}).`, { actions: [] });
    const result = await runTool(role, call);
    return result === undefined
      ? createChatCompletion(`You may not use ${call.name} that way.`, { actions: [] })
      : createChatCompletion(`I ran ${call.name}.`, { actions: [{ ...call, status: "executed", result }] });
  });
