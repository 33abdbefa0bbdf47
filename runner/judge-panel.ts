import { createChatCall } from "../calls/chat-call.ts";
import { EndpointClient } from "../calls/endpoint-client.ts";
import type { LimiterRegistry } from "../calls/limits/limiter-registry.ts";
import { createOutageRecovery, type OutageOptions } from "../calls/outage-recovery.ts";
import { sendPreflightCall } from "../calls/preflight.ts";
import type { ResponseCache } from "../calls/response-cache.ts";
import type { CallContext, RunCallState } from "../calls/types.ts";
import type { Endpoint } from "../engine/endpoint.ts";
import type { JudgeVote } from "../engine/evidence.ts";
import { awaitAll } from "../engine/judge/panel.ts";
import type { JudgeRequest } from "../engine/judge/prompt.ts";
import type { JudgeQuestion } from "../engine/judge/question.ts";
import { getPriceFunction } from "../providers/prices.ts";
import type { Connector } from "../providers/registry.ts";
import { buildJudgeRequest, requestJudgeVote } from "./grading/judge-vote.ts";

const HEALTH_CHECK_REQUEST: JudgeRequest = {
  system: 'Answer with this JSON alone: {"ready":true}',
  user: "Are you ready?",
  schema: {
    type: "object",
    properties: { ready: { type: "boolean" } },
    required: ["ready"],
    additionalProperties: false,
  },
};

interface JudgePanelOptions {
  judges: Endpoint[];
  run: RunCallState;
  limiters: LimiterRegistry;
  connector: Connector;
  context: CallContext;
  outageOptions: OutageOptions;
}

export interface JudgePanel {
  /** The first judge's reply. */
  requestText(request: JudgeRequest, priority: number): Promise<string>;
  sendPreflightCalls(): Promise<unknown>;
  /** Every judge's vote, in the order of `judges`. */
  requestVotes(question: JudgeQuestion, priority: number, cache?: ResponseCache): Promise<JudgeVote[]>;
}

/** Judges for work that has no probes. They have the limits, retries and budgets of an audit. */
export function createJudgePanel({
  judges,
  run,
  limiters,
  connector,
  context,
  outageOptions,
}: JudgePanelOptions): JudgePanel {
  const members = judges.map((judge) => {
    const client = new EndpointClient({
      role: "judge",
      endpoint: judge,
      run,
      limiter: limiters.getLimiter(judge),
      connect: async (endpoint) => ({
        endpoint,
        api: await connector.connectChat(endpoint, "judge"),
        computeCost: getPriceFunction(endpoint),
      }),
      healthCheck: createChatCall(judge, buildJudgeRequest(HEALTH_CHECK_REQUEST)),
    });
    return { judge, client, retryUntilRecovered: createOutageRecovery(client, context, outageOptions) };
  });
  return {
    sendPreflightCalls: () =>
      awaitAll(members.map(({ client }) => sendPreflightCall(client, client.healthCheck, context, outageOptions))),
    async requestText(request, priority) {
      const { judge, client, retryUntilRecovered } = members[0] as (typeof members)[number];
      const call = createChatCall(judge, buildJudgeRequest(request));
      return (await retryUntilRecovered(() => client.call(call, { ...context, priority }))).message.content;
    },
    requestVotes: (question, priority, cache) =>
      awaitAll(
        members.map(({ judge, client, retryUntilRecovered }) =>
          requestJudgeVote(judge, question, (key, request, isReusable) =>
            retryUntilRecovered(() =>
              client.call(
                createChatCall(judge, request),
                { ...context, priority },
                { caching: cache && { cache, key, isReusable } },
              ),
            ),
          ),
        ),
      ),
  };
}
