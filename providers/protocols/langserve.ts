import type { Endpoint } from "../../engine/endpoint.ts";
import { getFirstValueAtPaths } from "../../engine/json.ts";
import { deserializeMessage } from "../../engine/message-content.ts";
import { CallError } from "../types.ts";
import { joinUrl } from "../urls.ts";
import {
  getMessageRole,
  getTurnMessages,
  parseLangChainReply,
  parseTurnMessages,
  toLangChainMessages,
} from "./langchain-messages.ts";
import { createRequestBuilder, type ProtocolAdapter } from "./protocol-adapter.ts";
import { createTemplateFiller } from "./template.ts";

export function createLangServeProtocol(endpoint: Endpoint): ProtocolAdapter {
  const { url = "", request_template: template = { messages: "{messages}" }, reply_path: path } = endpoint;
  const buildInput = createTemplateFiller(endpoint, template, toLangChainMessages);
  return {
    optionalParameters: [],
    buildBody: (prompt) => ({ input: buildInput(prompt) }),
    buildRequest: createRequestBuilder(joinUrl(url, "/invoke", /\/invoke$/)),
    parseReply({ documents: [document] }, { turns }) {
      // A graph returns its state, an agent executor its `output`, and a chain a message or text.
      const output = getFirstValueAtPaths(document, path ? [path] : ["output.messages", "output.output", "output"]);
      if (output === undefined) throw new CallError("malformed", `its response has no value at ${path ?? "output"}`);
      const isState = Array.isArray(output) && output.some((message) => getMessageRole(deserializeMessage(message)));
      return isState
        ? parseTurnMessages(getTurnMessages(output, turns.findLast(({ role }) => role === "user")?.text))
        : parseLangChainReply([deserializeMessage(output)], []);
    },
  };
}
