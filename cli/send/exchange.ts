import type { Endpoint, Secrets } from "../../engine/endpoint.ts";
import { parseJson } from "../../engine/text.ts";
import type { AgentMessage } from "../../engine/transcript.ts";
import { connectChat } from "../../providers/connect.ts";
import type { Interceptor } from "../../providers/http/authenticated-post.ts";
import type { HttpResponse } from "../../providers/http/transport.ts";
import { CallError, type ChatRequest } from "../../providers/types.ts";

export interface Target {
  endpoint: Endpoint;
  secrets: Secrets;
  request: ChatRequest;
}

export type ParseResult = { message: AgentMessage; error?: undefined } | { message?: undefined; error: CallError };

/** `response` has a scrubbed body. It is absent for a module, and when no response arrived. */
export type Exchange = ParseResult & { response: HttpResponse | undefined };

async function callEndpoint({ endpoint, secrets, request }: Target, intercept: Interceptor): Promise<ParseResult> {
  try {
    const chat = await connectChat(endpoint, secrets, intercept);
    return { message: (await chat(request, new AbortController().signal)).message };
  } catch (error) {
    if (error instanceof CallError) return { error };
    throw error;
  }
}

/** Re-serializing removes escapes such as `\/`, behind which the scrubber would not recognize a key. */
function normalizeBody(text: string): string {
  const reserializeJson = (source: string, indent: number): string => {
    try {
      return JSON.stringify(JSON.parse(source), null, indent);
    } catch {
      return source;
    }
  };
  if (parseJson(text) !== undefined) return reserializeJson(text, 2);
  return text.replace(/^(data: ?)(.*)/gm, (_, field: string, data: string) => field + reserializeJson(data, 0));
}

/** Sends the request and records the response. Like a run, it resends only to drop a parameter that was rejected. */
export async function sendRequest(target: Target): Promise<Exchange> {
  let response: HttpResponse | undefined;
  const result = await callEndpoint(target, (post, scrubber) => async (...args) => {
    const received = await post(...args);
    response = { ...received, text: scrubber.scrubError(normalizeBody(received.text)) };
    return received;
  });
  const { unsupported = [] } = target.endpoint;
  const parameter = result.error?.parameter;
  if (!parameter || unsupported.includes(parameter)) return { ...result, response };
  return sendRequest({ ...target, endpoint: { ...target.endpoint, unsupported: [...unsupported, parameter] } });
}

/** Parses a recorded response as `target.endpoint` would. It sends nothing. */
export const replayResponse = (target: Target, response: HttpResponse): Promise<ParseResult> =>
  callEndpoint(target, () => async () => response);
