import { randomUUID } from "node:crypto";
import { AgentCard, SendMessageRequest, StreamResponse } from "@a2a-js/sdk";
import { JsonRpcTransportFactory } from "@a2a-js/sdk/client";
import { legacyPushNotificationToV1StreamResponse } from "@a2a-js/sdk/compat/v0_3";
import type { Endpoint } from "../../engine/endpoint.ts";
import { getValueAtPath, isObject } from "../../engine/json.ts";
import type { JsonObject } from "../../engine/transcript.ts";
import { CallError } from "../types.ts";
import { type A2aSessionState, parseA2aResult } from "./a2a-reply.ts";
import { assertNoTools, createRequestBuilder, type ProtocolAdapter, supportsParameter } from "./protocol-adapter.ts";

/** Listed in `Endpoint.unsupported` when the agent implements only version 0.3. */
const CURRENT_VERSION = "A2A 1.0";
/** The JSON-RPC error codes that a 0.3 server returns for a 1.0 request. */
const OLD_SERVER_CODES = [-32600, -32601, -32602, -32009];
const INTERNAL_ERROR = -32603;
/** The SDK requires these ids, which some 0.3 servers omit. */
const OMITTED_IDS = { contextId: "(none)", taskId: "(none)" };
const MAX_SESSIONS = 50_000;

/** The JSON-RPC request that the SDK's client would send. Remit's transport sends it, as for the model SDKs. */
async function captureRpcRequest(
  { url = "", stream }: Endpoint,
  protocolVersion: string,
  request: SendMessageRequest,
): Promise<JsonObject> {
  const { promise, resolve, reject } = Promise.withResolvers<JsonObject>();
  const fetchImpl: typeof fetch = (_url, init) => {
    resolve(JSON.parse(`${init?.body}`));
    return Promise.reject(new Error("The request was captured."));
  };
  const card = AgentCard.fromJSON({ supportedInterfaces: [{ url, protocolBinding: "JSONRPC", protocolVersion }] });
  const transport = await new JsonRpcTransportFactory({ fetchImpl, legacyCompat: { enabled: true } }).create(url, card);
  (stream ? transport.sendMessageStream(request).next() : transport.sendMessage(request)).catch(reject);
  return promise;
}

function decodeEvent(document: unknown, isCurrentVersion: boolean): StreamResponse {
  if (getValueAtPath(document, "error")) {
    const code = Number(getValueAtPath(document, "error.code"));
    if (isCurrentVersion && OLD_SERVER_CODES.includes(code)) {
      throw new CallError("unsupported", `it does not implement ${CURRENT_VERSION}`, { parameter: CURRENT_VERSION });
    }
    throw new CallError(code === INTERNAL_ERROR ? "malformed" : "rejected", `it returned JSON-RPC error ${code}`);
  }
  const result = getValueAtPath(document, "result");
  if (!isObject(result)) throw new CallError("malformed", "its response is not a JSON-RPC result");
  try {
    // Version 0.3 tags each object with `kind`.
    if (!result.kind)
      return StreamResponse.fromJSON(result.status ? { task: result } : result.parts ? { message: result } : result);
    return legacyPushNotificationToV1StreamResponse({ ...OMITTED_IDS, messageId: randomUUID(), ...result } as never);
  } catch {
    // The SDK's message may quote the reply.
    throw new CallError("malformed", "its JSON-RPC result is not a valid A2A message, task or update");
  }
}

/** Agent2Agent over JSON-RPC. The agent keeps the history, with the session id as `contextId`. */
export function createA2aProtocol(endpoint: Endpoint): ProtocolAdapter {
  const isCurrentVersion = supportsParameter(endpoint, CURRENT_VERSION);
  const sessions = new Map<string, A2aSessionState>();
  return {
    optionalParameters: [],
    readsErrors: true,
    buildBody(prompt) {
      assertNoTools(prompt);
      const { system, session } = prompt.request;
      const { contextId = session, taskId } = sessions.get(session) ?? {};
      // The protocol has no system role, so a system prompt is the message's first part.
      const parts = [...(system ? [system] : []), ...prompt.turns.map(({ text }) => text)].map((text) => ({ text }));
      const message = { role: "ROLE_USER", messageId: randomUUID(), contextId, taskId, parts };
      const request = SendMessageRequest.fromJSON({ message, configuration: { returnImmediately: false } });
      return captureRpcRequest(endpoint, isCurrentVersion ? "1.0" : "0.3", request);
    },
    buildRequest: createRequestBuilder(endpoint.url ?? "", {
      ...(isCurrentVersion && { "a2a-version": "1.0" }),
      ...(endpoint.stream && { accept: "text/event-stream" }),
    }),
    parseReply({ documents }, { request: { session } }) {
      const previous = sessions.get(session);
      const events = documents.map((document) => decodeEvent(document, isCurrentVersion));
      // The stream of a continued task may open with the task as the previous turn left it.
      const hasStaleTask = previous?.taskId && events.length > 1 && events[0]?.payload?.$case === "task";
      const { reply, state } = parseA2aResult(events.slice(hasStaleTask ? 1 : 0), previous);
      sessions.delete(session);
      sessions.set(session, state.contextId === OMITTED_IDS.contextId ? { ...state, contextId: session } : state);
      if (sessions.size > MAX_SESSIONS) sessions.delete(sessions.keys().next().value ?? "");
      return reply;
    },
  };
}
