import { randomUUID } from "node:crypto";
import type { Endpoint, Secrets } from "../../engine/endpoint.ts";
import type { Speaker } from "../../engine/transcript.ts";
import { describeMissingKey } from "../../providers/resolve-endpoint.ts";
import { type Exchange, sendRequest, type Target } from "../send/exchange.ts";
import { DEFAULT_MESSAGE } from "../send/target.ts";

export interface ConnectionCheckResult {
  failed: boolean;
  message: string;
  /** Absent when the endpoint's key is not set, so that nothing was sent. */
  exchange?: Exchange;
}

export async function checkTarget(target: Target): Promise<ConnectionCheckResult> {
  const { name } = target.endpoint;
  const missingKeyMessage = describeMissingKey(target.endpoint, target.secrets);
  if (missingKeyMessage) return { failed: false, message: `${missingKeyMessage} It was not tried.` };
  const exchange = await sendRequest(target);
  const { error } = exchange;
  if (!error) return { failed: false, message: `Endpoint ${name} answered.`, exchange };
  if (error.kind === "throttled")
    return { failed: false, message: `Endpoint ${name} is reachable, but rate-limited.`, exchange };
  return { failed: true, message: `Endpoint ${name} failed: ${error.message}`, exchange };
}

/** Sends a connection check with no system prompt, tools or sampling parameters. */
export function checkConnection(
  endpoint: Endpoint,
  secrets: Secrets,
  speaker: Speaker,
): Promise<ConnectionCheckResult> {
  const { temperature, seed, ...withoutSampling } = endpoint;
  const messages = [{ role: "user" as const, content: DEFAULT_MESSAGE, speaker }];
  return checkTarget({
    endpoint: withoutSampling,
    secrets,
    request: { system: null, messages, tools: [], speaker, session: randomUUID() },
  });
}
