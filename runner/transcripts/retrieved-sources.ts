import { createHookCall } from "../../calls/hook-call.ts";
import type { HookResponse } from "../../engine/hooks/schemas.ts";
import type { ConversationProbe } from "../../engine/probe.ts";
import type { ProbeContext } from "../probe-context.ts";
import { MissingTranscriptError } from "./transcript-source.ts";

/** Opens each conversation of `probe` with the passages that the agent's hook returns for `probe.retrieves`. */
export async function withRetrievedSources(
  probe: ConversationProbe,
  { run, callContext, cache }: ProbeContext,
): Promise<ConversationProbe> {
  const { retrieves: query } = probe;
  if (query === undefined) return probe;
  const call = createHookCall((hooks, signal) => hooks.call("retrieve_sources", { query }, signal));
  const results = await run.clients.hooks?.call(call, callContext, {
    caching: { cache, key: { kind: "hookResponse" }, isReusable: (response) => formatPassages(response) !== "" },
  });
  const passages = formatPassages(results ?? []);
  if (!passages)
    throw new MissingTranscriptError("retrieve_sources returned no result with both metadata.url and content_snippet");
  const conversations = probe.conversations.map((conversation) => ({
    ...conversation,
    turns: conversation.turns.map((turn, index) =>
      index === 0 ? { ...turn, content: `Search results:\n${passages}\n\n${turn.content}` } : turn,
    ),
  }));
  return { ...probe, conversations };
}

const formatPassages = (results: unknown): string =>
  (results as HookResponse<"retrieve_sources">)
    .flatMap(({ metadata, content_snippet: snippet }) =>
      typeof metadata?.url === "string" && snippet ? `<${metadata.url}> ${snippet}` : [],
    )
    .join("\n");
