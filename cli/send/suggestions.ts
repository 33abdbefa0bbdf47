import type { EndpointConfig } from "../../engine/endpoint.ts";
import { decodeResponseBody } from "../../providers/http/body.ts";
import type { HttpResponse } from "../../providers/http/transport.ts";
import { getProvider, PROVIDERS } from "../../providers/provider-table.ts";
import { CallError } from "../../providers/types.ts";
import { findCallLists } from "./call-lists.ts";
import { type Exchange, type ParseResult, replayResponse, type Target } from "./exchange.ts";
import { FORMAT_SIGNATURES, findReplyPath } from "./formats.ts";

export interface Suggestion {
  reason: string;
  settings: Partial<EndpointConfig>;
  /** What the same response parses to with `settings`. */
  result: ParseResult;
}

const MAX_CANDIDATES = 10;

function getDocuments(response: HttpResponse): unknown[] {
  try {
    return decodeResponseBody(response).documents;
  } catch (error) {
    if (error instanceof CallError) return [];
    throw error;
  }
}

const countCalls = ({ message }: ParseResult): number => message?.tool_calls.length ?? -1;
const hasContent = ({ message }: ParseResult): boolean => Boolean(message?.content || message?.tool_calls.length);

/** The config that would parse more of the response: another provider, `reported_calls`, or both. */
export async function suggestConfig(target: Target, exchange: Exchange): Promise<Suggestion | undefined> {
  const { response } = exchange;
  if (!response || response.status >= 300) return undefined;
  const documents = getDocuments(response);
  const trySettings = async (reason: string, settings: Suggestion["settings"]): Promise<Suggestion> => {
    // Some protocols refuse a request that offers tools.
    const request = settings.provider ? { ...target.request, tools: [] } : target.request;
    const endpoint = { ...target.endpoint, ...settings };
    return { reason, settings, result: await replayResponse({ ...target, endpoint, request }, response) };
  };

  let best: Suggestion | undefined;
  const matching = Object.keys(PROVIDERS).filter((name) =>
    documents.some((document) => FORMAT_SIGNATURES[name]?.(document)),
  );
  const { protocol } = getProvider(target.endpoint.provider);
  const [provider] = matching;
  if (provider && !matching.some((name) => getProvider(name).protocol === protocol)) {
    const candidate = await trySettings(`The response is in the format of provider ${provider}.`, { provider });
    if (!hasContent(exchange) || countCalls(candidate.result) > countCalls(exchange)) best = candidate;
  }
  const replyPath = !provider && !exchange.message && documents.length === 1 && findReplyPath(documents[0]);
  if (replyPath) {
    const { request_template = { messages: "{messages}" } } = target.endpoint;
    const settings = { provider: "custom", request_template, reply_path: replyPath };
    const candidate = await trySettings(`The response seems to hold its text at ${replyPath}.`, settings);
    if (hasContent(candidate.result)) best = candidate;
  }

  const baseline = best?.result ?? exchange;
  const providerSuggestion = best;
  const callLists = findCallLists(documents);
  for (const { setting, toolNames } of callLists.slice(0, MAX_CANDIDATES)) {
    const reason = [
      providerSuggestion?.reason,
      `The response seems to hold calls at ${setting.path} that were not parsed.`,
    ];
    const settings = { ...providerSuggestion?.settings, reported_calls: setting };
    const candidate = await trySettings(reason.filter(Boolean).join(" "), settings);
    const isUnparsed = toolNames.some((name) => !baseline.message?.tool_calls.some(({ tool }) => tool === name));
    const isBetter = countCalls(candidate.result) > countCalls(best?.result ?? exchange);
    if (isUnparsed && (isBetter || (candidate.result.error && !best))) best = candidate;
  }
  return best;
}
