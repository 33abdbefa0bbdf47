import type { EndpointClient } from "../calls/endpoint-client.ts";
import { createHookDiscoveryCall } from "../calls/hook-call.ts";
import { sendPreflightCall } from "../calls/preflight.ts";
import type { CallContext, EndpointCall } from "../calls/types.ts";
import { UserError } from "../engine/errors.ts";
import { HOOKS } from "../engine/hooks/schemas.ts";
import { getProvider } from "../providers/provider-table.ts";
import { savePauseReason } from "./outage.ts";
import { filterAllowedHooks, listRequiredHooks } from "./plan.ts";
import type { RunContext } from "./run-context.ts";
import { checkSpanExport } from "./transcripts/traced-response.ts";

const sendPreflight = <Api, Response>(
  run: RunContext,
  client: EndpointClient<Api>,
  call: EndpointCall<Api, Response>,
  context: CallContext,
): Promise<Response> =>
  sendPreflightCall(client, call, context, {
    timeoutSeconds: run.spec.outageTimeoutSeconds,
    onPauseChange: (reason) => savePauseReason(run, reason),
  });

/** An empty greeting usually means that the response is in another format, so every probe would be misread. */
export async function checkAgent(run: RunContext, context: CallContext): Promise<void> {
  const { agent } = run.clients;
  const { message, trace } = await sendPreflight(run, agent, agent.healthCheck, context);
  if (trace) await checkSpanExport(run, context, trace);
  if (message.content.trim() !== "" || message.tool_calls.length > 0 || message.ended) return;
  const { name, provider } = agent.state.endpoint;
  const reason =
    `Endpoint ${name}: its response to a greeting has no text and no tool call when read as provider "${provider}". ` +
    "Check that the provider matches the agent's response format.";
  await run.stopRun({ cause: "endpoint", reason });
}

export const checkJudges = (run: RunContext, context: CallContext): Promise<unknown>[] =>
  run.clients.judges.map((judge) => sendPreflight(run, judge, judge.healthCheck, context));

/** Returns the required hooks that the agent implements. A URL with no hook at all is wrong, and rejects the run. */
export async function discoverHooks(run: RunContext, context: CallContext): Promise<string[]> {
  const { spec, clients } = run;
  const client = clients.hooks;
  if (!client) return [];
  const discoverAmong = (names: string[]): Promise<string[]> =>
    sendPreflight(
      run,
      client,
      createHookDiscoveryCall(() => names),
      context,
    );
  const { provider, url } = client.state.endpoint;
  const discovered = await discoverAmong(listRequiredHooks(spec));
  if (discovered.length > 0 || getProvider(provider).inProcess) return discovered;
  if ((await discoverAmong(filterAllowedHooks(spec, Object.keys(HOOKS)))).length > 0) return discovered;
  throw new UserError(
    `The hooks' URL ${url} offers none of the hooks: a POST to <URL>/authorize_tool, or to any other, ` +
      "is not found. Correct the URL, or leave the hooks out.",
  );
}
