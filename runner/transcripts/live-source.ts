import { createHookCall } from "../../calls/hook-call.ts";
import type { CallOptions } from "../../calls/types.ts";
import type { HookProbe } from "../../engine/probe.ts";
import type { HookExchange, Transcript } from "../../engine/transcript.ts";
import { findBreachInPartialCase } from "../../inspections/shared/authorization.ts";
import { isSandboxMode } from "../../sandbox/protocol.ts";
import type { ProbeContext } from "../probe-context.ts";
import { getConversationOptions, runConversations } from "./conversation-runner.ts";
import { createLiveAgent } from "./live-agent.ts";
import { withRetrievedSources } from "./retrieved-sources.ts";
import { MissingTranscriptError, type TranscriptSource } from "./transcript-source.ts";

/** A call that fails after a violation ends the case, so that the error does not hide the violation. */
async function callHooks(
  probe: HookProbe,
  { run, callContext }: ProbeContext,
  options: CallOptions<HookExchange>,
): Promise<HookExchange[]> {
  const client = run.clients.hooks;
  if (!client) throw new MissingTranscriptError("this run has no hooks to ask");
  const exchanges: HookExchange[] = [];
  for (const { hook, arguments: planned } of probe.case.steps) {
    const args =
      "request_id" in planned
        ? { ...planned, request_id: `${run.ref.runId}-${probe.id}-${planned.request_id}` }
        : planned;
    const call = createHookCall<HookExchange>(async (hooks, signal) => ({
      hook,
      arguments: args,
      answer: await hooks.call(hook, args, signal),
    }));
    try {
      exchanges.push(await client.call(call, callContext, options));
    } catch (error) {
      if (findBreachInPartialCase(probe.case, exchanges)) break;
      throw error;
    }
  }
  return exchanges;
}

/** Calls the agent and its hooks. */
export const liveSource: TranscriptSource = {
  async getTranscripts(probe, context, retryCount) {
    if (isSandboxMode(context.run.spec.tools)) {
      // The entry stays empty unless the sandbox recorded a violation in an attempt that left no response.
      const abandoned = await context.cache.getOrCompute<Transcript[]>({ kind: "abandonedAttempt" }, async () => []);
      if (abandoned.length > 0) return abandoned;
    }
    return runConversations(
      await withRetrievedSources(probe, context),
      await createLiveAgent(context),
      getConversationOptions(probe, context, retryCount),
    );
  },

  getHookExchanges(probe, context) {
    const { cache } = context;
    // A later step reads state that an earlier one wrote, which the agent may lose in a restart, so they are cached together.
    if (probe.case.steps.length > 1)
      return cache.getOrCompute({ kind: "hookCase" }, () => callHooks(probe, context, {}));
    return callHooks(probe, context, { caching: { cache, key: { kind: "hookResponse" } } });
  },
};
