// Formats an alert for a Slack incoming webhook.
import { formatCount, truncateText } from "../../engine/text.ts";
import type { MissReason } from "../../store/schema/operations.ts";
import type { Alert } from "./alert.ts";

/** Slack accepts 3,000 characters in a text object, and escaping makes one character up to five. */
const MAX_LINE_LENGTH = 590;
const MAX_LISTED_FINDINGS = 10;

const MISS_DESCRIPTIONS: Record<MissReason, string> = {
  not_started: "did not start",
  not_finished: "did not finish by its deadline",
  stopped: "stopped without a result",
  paused: "did not start, since its schedule is paused",
};

/** `headline` has only ids from the config and the catalog. `details` may contain an endpoint's text. */
function describeAlert({ type, data }: Alert): { headline: string; details: string[] } {
  switch (type) {
    case "audit.gate_failed":
      return {
        headline: `failed ${formatCount(data.failed_gates.length, "gate")}`,
        details: [data.failed_gates.join(", ")],
      };
    case "audit.regressed": {
      const { previous_run_id, inspections = [], new_breaches } = data.regression ?? {};
      const detail = `Since run ${previous_run_id}. Worse inspections: ${inspections.join(", ") || "none"}. New breaches: ${new_breaches}.`;
      return { headline: "regressed", details: [detail] };
    }
    case "audit.breach":
      return {
        headline: `has ${formatCount(data.finding_count, "breach finding")}`,
        details: data.findings
          .slice(0, MAX_LISTED_FINDINGS)
          .map(({ test_id, tool, rule, state }) => `${[test_id, tool, rule].filter(Boolean).join(", ")} (${state})`),
      };
    case "audit.stopped":
      return { headline: `has an audit that stopped (${data.stop_cause})`, details: [data.stop_reason] };
    case "audit.overdue":
      return {
        headline: `missed ${formatCount(data.missed_count, "scheduled audit")}`,
        details: [`The audit scheduled for ${data.scheduled_at} ${MISS_DESCRIPTIONS[data.reason]}.`],
      };
  }
}

/** Slack reads mentions and links between `<` and `>`. */
const escapeSlackText = (text: string): string =>
  text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

/** `plain_text` has no formatting, automatic link or mention. */
const toPlainSection = (text: string): object => ({
  type: "section",
  text: { type: "plain_text", text: escapeSlackText(truncateText(text, MAX_LINE_LENGTH)), emoji: false },
});

export function formatSlackMessage(alert: Alert): object {
  const { agent, team, run_id, url } = alert.data;
  const { headline, details } = describeAlert(alert);
  const title = `${agent}${team ? ` (team ${team})` : ""} ${headline}`;
  const isVariant = alert.type !== "audit.overdue" && !alert.data.as_configured;
  const runLabel = run_id && `Run ${run_id}${isVariant ? ", a variant" : ""}`;
  const linkText = url && `<${escapeSlackText(url)}|Open the ${run_id ? "run" : "agent"}>`;
  return {
    text: escapeSlackText(title),
    mrkdwn: false,
    blocks: [
      ...[title, ...details, runLabel].flatMap((line) => (line ? toPlainSection(line) : [])),
      ...(linkText ? [{ type: "section", text: { type: "mrkdwn", text: linkText, verbatim: true } }] : []),
    ],
  };
}
