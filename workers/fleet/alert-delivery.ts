import type { Logger } from "pino";
import { deliverWebhook, getReceiverId, listWebhooks } from "../../activities/fleet/webhook.ts";
import type { Config } from "../../engine/config.ts";
import { getErrorMessage } from "../../engine/errors.ts";
import type { WebhookConfig } from "../../engine/operations-config.ts";
import { claimDeliveries, scheduleNextAttempt } from "../../store/alerts.ts";
import { getStoreTime } from "../../store/clock.ts";
import { DAY_MS } from "../../store/overview.ts";
import type { Workspace } from "../workspace.ts";

const INITIAL_RETRY_DELAY_MS = 1000;
const MAX_RETRY_DELAY_MS = 3_600_000;
const RETRY_PERIOD_MS = DAY_MS;

/** Makes one attempt at each due delivery to a webhook in `config`. A failed one is retried for `RETRY_PERIOD_MS`. */
export async function deliverAlerts(
  { store, env, log }: Pick<Workspace, "store" | "env"> & { log: Logger },
  config: Config,
): Promise<void> {
  const webhooks = new Map(listWebhooks(config).map((webhook) => [getReceiverId(webhook), webhook]));
  if (webhooks.size === 0) return;
  const attempts = (await claimDeliveries(store, [...webhooks.keys()])).map(async (delivery) => {
    const { id, receiver, attempt_count, created_at } = delivery;
    const webhook = webhooks.get(receiver) as WebhookConfig;
    const logFields = { alert_id: id, webhook: webhook.url_env ?? new URL(webhook.url as string).host, attempt_count };
    let nextAttemptAtMs: number | null = null;
    try {
      await deliverWebhook(webhook, env, delivery);
      log.info(logFields, "delivered an alert");
    } catch (error) {
      const failureFields = { ...logFields, reason: getErrorMessage(error) };
      if (getStoreTime() - created_at < RETRY_PERIOD_MS) {
        nextAttemptAtMs =
          getStoreTime() + Math.min(INITIAL_RETRY_DELAY_MS * 2 ** (attempt_count - 1), MAX_RETRY_DELAY_MS);
        log.warn(failureFields, "could not deliver an alert, and will retry");
      } else log.error(failureFields, "could not deliver an alert, and will not retry");
    }
    await scheduleNextAttempt(store, delivery, nextAttemptAtMs);
  });
  await Promise.all(attempts);
}
