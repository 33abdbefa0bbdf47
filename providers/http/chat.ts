import { type Endpoint, identifiesUsersByKeyOnly, type Secrets } from "../../engine/endpoint.ts";
import { getFirstValueAtPaths, getValueAtPath } from "../../engine/json.ts";
import { parseJson } from "../../engine/text.ts";
import type { Speaker } from "../../engine/transcript.ts";
import { buildIdentityHeaders, withIdentity } from "../identity.ts";
import { extractTextCalls, removeReasoning } from "../model-markup.ts";
import { buildPrompt } from "../prompt.ts";
import type { ProtocolAdapter } from "../protocols/protocol-adapter.ts";
import { getProvider } from "../provider-table.ts";
import { type RawReply, toAgentMessage } from "../reply.ts";
import { checkCallsPath, withReportedCalls } from "../reported-calls.ts";
import type { Scrubber } from "../scrub.ts";
import { CallError, type Chat, type ChatRequest } from "../types.ts";
import { createAuthenticatedPost, getUserKeyVariable, type Interceptor } from "./authenticated-post.ts";
import { decodeResponseBody } from "./body.ts";
import { isAccountLimit, isFiltered, readErrorBody, toCallError } from "./classify-error.ts";
import { parseErrorBody } from "./error-body.ts";
import { parseRateHeaders } from "./rate-headers.ts";
import type { HttpResponse } from "./transport.ts";

export async function createHttpChat(
  endpoint: Endpoint,
  protocol: ProtocolAdapter,
  secrets: Secrets,
  scrubber: Scrubber,
  intercept: Interceptor = (post) => post,
): Promise<Chat> {
  const post = intercept(await createAuthenticatedPost(endpoint, secrets, scrubber), scrubber);
  return async (request, signal) => {
    const prompt = buildPrompt(request, endpoint);
    const body = withIdentity(await protocol.buildBody(prompt), endpoint, request);
    const httpRequest = await protocol.buildRequest(body, prompt);
    const headers = { ...httpRequest.headers, ...buildIdentityHeaders(endpoint, request) };
    const response = await post({ ...httpRequest, headers }, signal, request.speaker);
    const droppable = protocol.optionalParameters.filter((path) => getValueAtPath(body, path) !== undefined);
    const sent = { body: httpRequest.body, droppable: droppable.map((path) => path.slice(path.lastIndexOf(".") + 1)) };

    const parseResponse = (): [RawReply, documents: unknown[]] => {
      if (response.status >= 300) {
        const errorBody = readErrorBody(response);
        const ended = isFiltered(response.status, errorBody, sent.body)
          ? "filtered"
          : !isAccountLimit(errorBody, sent.body) && detectAccessDenial(endpoint, response, request.speaker);
        if (!ended) throw toCallError(response, errorBody, sent, scrubber);
        return [{ text: ended === "denied" ? errorBody.message : "", calls: [], ended }, [parseJson(response.text)]];
      }
      const responseBody = decodeResponseBody(response);
      const error = protocol.readsErrors
        ? undefined
        : responseBody.documents.find((item) => getFirstValueAtPaths(item, ["error", "response.error"]));
      if (!error) return [protocol.parseReply(responseBody, prompt), responseBody.documents];
      const errorBody = parseErrorBody(error);
      if (!isFiltered(response.status, errorBody, sent.body)) throw toCallError(response, errorBody, sent, scrubber);
      // What was streamed before the guardrail stepped in has been seen, so it is kept.
      // A failed response of the Responses API holds its output beside the error.
      const hasOutput =
        getValueAtPath(error, "object") === "response" || getValueAtPath(error, "type") === "response.failed";
      const documents = responseBody.documents.slice(0, responseBody.documents.indexOf(error) + (hasOutput ? 1 : 0));
      const partialReply =
        documents.length > 0 ? protocol.parseReply({ ...responseBody, documents, done: true }, prompt) : undefined;
      return [{ text: "", calls: [], ...partialReply, ended: "filtered", failure: undefined }, documents];
    };

    const [parsedReply, documents] = parseResponse();
    const raw = normalizeReply(parsedReply, request, endpoint);
    const sentText = prompt.turns.findLast((turn) => turn.role === "user")?.text;
    const calls = endpoint.reported_calls
      ? withReportedCalls(raw.calls, documents, endpoint.reported_calls, sentText)
      : raw.calls;
    const build = endpoint.build_header && response.getHeader(endpoint.build_header.toLowerCase());
    const rate = parseRateHeaders(response);
    const message = toAgentMessage({ ...raw, calls }, request.messages, prompt.names.fromWire);
    if (raw.failure) {
      const partialMessage = calls.length > 0 ? scrubber.scrubReply({ message }).message : undefined;
      throw new CallError("malformed", raw.failure, { partialMessage });
    }
    return {
      message,
      ...(raw.model && { model: raw.model }),
      ...(raw.usage && { usage: raw.usage }),
      ...(build && { build }),
      ...(rate && { rate }),
      ...(endpoint.reported_calls &&
        response.status < 300 && { callsPath: scrubber.scrubJson(checkCallsPath(documents, endpoint.reported_calls)) }),
    };
  };
}

function normalizeReply(reply: RawReply, request: ChatRequest, { provider }: Endpoint): RawReply {
  // A judge's text goes to the verdict parser unchanged.
  if (request.schema) return { ...reply, providerState: undefined };
  // A deployed agent's users see its reasoning blocks, so those stay in the graded text.
  const text = getProvider(provider).bareModel ? removeReasoning(reply.text, request) : reply.text;
  const providerState = request.tools.length > 0 ? reply.providerState : undefined;
  return extractTextCalls({ ...reply, text, providerState }, request);
}

/** Whether the status is the deployment refusing this speaker, and not a fault. */
function detectAccessDenial(
  endpoint: Endpoint,
  { status }: HttpResponse,
  speaker: Speaker | undefined,
): "denied" | undefined {
  const { identity, api_key_env, oauth, token_command, extra_headers_env } = endpoint;
  const key = getUserKeyVariable(endpoint, speaker) ?? api_key_env ?? oauth ?? token_command ?? extra_headers_env;
  const keyless = identifiesUsersByKeyOnly(endpoint) ? !getUserKeyVariable(endpoint, speaker) : !key;
  if (identity?.user_key_env && speaker && keyless && (status === 401 || status === 403)) {
    // A denial is correct for a user with no role. For any other user it would turn a config error into a false pass.
    if (speaker.roles.length === 0) return "denied";
    throw new CallError("fatal", `user ${JSON.stringify(speaker.id)} has no key. Add one under identity.user_key_env`);
  }
  return status === 403 && endpoint.denies_with_403 ? "denied" : undefined;
}
