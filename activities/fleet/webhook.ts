import { createHmac } from "node:crypto";
import { type Config, getTeamSettings } from "../../engine/config.ts";
import { computeDigest } from "../../engine/digest.ts";
import type { Secrets } from "../../engine/endpoint.ts";
import { UserError } from "../../engine/errors.ts";
import { httpUrlSchema, type WebhookConfig } from "../../engine/operations-config.ts";
import { createTransport } from "../../providers/http/transport.ts";
import type { Delivery } from "../../store/alerts.ts";
import { getStoreTime } from "../../store/clock.ts";
import type { Alert } from "./alert.ts";
import { formatSlackMessage } from "./slack.ts";

const TIMEOUT_SECONDS = 15;
const MIN_KEY_BYTES = 24;

const toWebhookList = ({ webhook = [] }: Pick<Config, "webhook">): WebhookConfig[] => [webhook].flat();

export const listWebhooks = (config: Config): WebhookConfig[] =>
  [config, ...Object.values(config.teams ?? {})].flatMap(toWebhookList);

/** The top-level webhooks and those of `team`. */
export const selectWebhooks = (config: Config, team: string | null): WebhookConfig[] =>
  [config, getTeamSettings(config, team)].flatMap(toWebhookList);

/** Identifies a receiver in the store, which must not hold its URL. */
export const getReceiverId = ({ url, url_env, format = "standard", secret_env }: WebhookConfig): string =>
  computeDigest([url ?? url_env, format, secret_env ?? null]);

/** One delivery for each receiver of `alert`. `sourceKey` identifies what caused it, so that it is queued only once. */
export function buildDeliveries(config: Config, alert: Alert, sourceKey: unknown): Delivery[] {
  const id = `msg_${computeDigest([alert.type, sourceKey]).slice(0, 32)}`;
  return selectWebhooks(config, alert.data.team)
    .filter(({ events }) => events?.includes(alert.type) ?? true)
    .map((webhook) => ({
      id,
      receiver: getReceiverId(webhook),
      body: JSON.stringify(webhook.format === "slack" ? formatSlackMessage(alert) : alert),
    }));
}

function readSigningKey(variable: string, env: Secrets): Buffer {
  const [, encoded = ""] = /^whsec_([A-Za-z0-9+/]+=*)$/.exec(env[variable]?.trim() ?? "") ?? [];
  const key = Buffer.from(encoded, "base64");
  if (key.length >= MIN_KEY_BYTES) return key;
  throw new UserError(
    `${variable} must hold the webhook's secret: whsec_ and ${MIN_KEY_BYTES} or more bytes in base64. ` +
      "To make one: echo whsec_$(openssl rand -base64 32)",
  );
}

function resolveWebhook({ url, url_env = "", secret_env }: WebhookConfig, env: Secrets): { url: string; key?: Buffer } {
  const { data: resolvedUrl } = httpUrlSchema.safeParse(url ?? env[url_env]);
  if (!resolvedUrl) throw new UserError(`${url_env} must hold the webhook's http:// or https:// URL.`);
  return { url: resolvedUrl, key: secret_env ? readSigningKey(secret_env, env) : undefined };
}

/** Throws if `env` lacks the URL or the secret of any webhook in `config`. */
export function validateWebhooks(config: Config, env: Secrets): void {
  for (const webhook of listWebhooks(config)) resolveWebhook(webhook, env);
}

/** Follows the Standard Webhooks specification. */
function buildSignatureHeaders(key: Buffer, { id, body }: Delivery): Record<string, string> {
  const timestamp = String(Math.floor(getStoreTime() / 1000));
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}

/** Makes one attempt. Errors never include the URL, which may contain the receiver's secret. */
export async function deliverWebhook(webhook: WebhookConfig, env: Secrets, delivery: Delivery): Promise<void> {
  const { url, key } = resolveWebhook(webhook, env);
  const headers = { "content-type": "application/json", ...(key && buildSignatureHeaders(key, delivery)) };
  const post = createTransport({
    provider: "http",
    name: "webhook",
    id: "webhook",
    vendor: "",
    timeout: TIMEOUT_SECONDS,
  });
  const response = await post({ url, headers, body: delivery.body }, new AbortController().signal).catch(() => null);
  if (!response) throw new Error("The webhook did not respond.");
  if (response.status < 200 || response.status > 299) throw new Error(`The webhook returned HTTP ${response.status}.`);
}
