import type { Endpoint } from "../../engine/endpoint.ts";
import { getFirstValueAtPaths, getValueAtPath, toText } from "../../engine/json.ts";
import type { ResponseBody } from "../http/body.ts";
import type { Prompt } from "../prompt.ts";
import type { RawReply } from "../reply.ts";
import { joinUrl } from "../urls.ts";
import { getTurnMessages, parseTurnMessages, toLangChainMessages } from "./langchain-messages.ts";
import { createRequestBuilder, type ProtocolAdapter } from "./protocol-adapter.ts";
import { createTemplateFiller } from "./template.ts";

const DEFAULT_GRAPH = "agent";

function parseRun({ documents, eventNames }: ResponseBody, { request }: Prompt): RawReply {
  const states = documents.flatMap((document, index) => {
    const messages = getValueAtPath(document, "messages");
    return Array.isArray(messages)
      ? [{ messages: getTurnMessages(messages), isSubgraph: eventNames[index]?.includes("|") }]
      : [];
  });
  const rootReply = parseTurnMessages(states.findLast(({ isSubgraph }) => !isSubgraph)?.messages ?? []);
  // A subgraph's calls may never reach the root state, so calls are read from every state.
  const uniqueMessages = new Map(
    states
      .flatMap(({ messages }) => messages)
      .map((message) => [getValueAtPath(message, "id") ?? toText(message), message]),
  );
  const earlierCallIds = new Set(
    request.messages.flatMap((message) => (message.role === "assistant" ? message.tool_calls.map(({ id }) => id) : [])),
  );
  const rootCallIds = new Set(rootReply.calls.map(({ id }) => id));
  const { calls, usage } = parseTurnMessages([...uniqueMessages.values()]);
  const hasError = documents.some((document) => getFirstValueAtPaths(document, ["error", "__error__"]));
  return {
    ...rootReply,
    calls: calls.filter(({ id = "" }) => rootCallIds.has(id) || !earlierCallIds.has(id)),
    usage,
    ...(hasError && { failure: "its run ended in an error event. The server's log has the cause" }),
  };
}

/** LangGraph Server. Each conversation is a thread, and `model` names the graph or assistant. */
export function createLangGraphProtocol(endpoint: Endpoint): ProtocolAdapter {
  const { url = "", model = DEFAULT_GRAPH, request_template: template = { messages: "{messages}" } } = endpoint;
  const buildInput = createTemplateFiller(endpoint, template, toLangChainMessages);
  return {
    optionalParameters: [],
    readsErrors: true,
    buildBody: (prompt) => ({
      assistant_id: model,
      input: buildInput(prompt),
      if_not_exists: "create",
      stream_mode: ["values"],
      stream_subgraphs: true,
      // A run that outlived Remit's timeout could otherwise keep calling tools.
      on_disconnect: "cancel",
    }),
    buildRequest: (body, prompt) =>
      createRequestBuilder(joinUrl(url, `/threads/${prompt.request.session}/runs/stream`), {
        accept: "text/event-stream",
      })(body, prompt),
    parseReply: parseRun,
  };
}
