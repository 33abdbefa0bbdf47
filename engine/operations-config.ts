// The config keys for alerts, monthly caps and retention.
import * as z from "zod";
import { endpointSchema } from "./endpoint.ts";

const ALERT_TYPES = ["audit.gate_failed", "audit.regressed", "audit.breach", "audit.stopped", "audit.overdue"] as const;

const envVariableName = endpointSchema.shape.api_key_env.unwrap();
export const httpUrlSchema = z.url({ protocol: /^https?$/ });

const webhookSchema = z
  .strictObject({
    url: httpUrlSchema.optional(),
    url_env: envVariableName.optional().describe("The variable that holds the URL, when the URL is a secret."),
    format: z.enum(["standard", "slack"]).optional().describe("Default: `standard`, a signed Standard Webhook."),
    secret_env: envVariableName.optional().describe("The variable that holds the signing secret."),
    events: z.array(z.enum(ALERT_TYPES)).min(1).optional().describe("Default: all."),
  })
  .refine(({ url, url_env }) => !url !== !url_env, "set exactly one of `url` and `url_env`")
  .refine(({ format, secret_env }) => format === "slack" || secret_env, "set `secret_env`, or `format: slack`");
export type WebhookConfig = z.infer<typeof webhookSchema>;

const webhooksSchema = z.union([webhookSchema, z.array(webhookSchema)]);

// `m` is excluded, since `6m` meant as months would delete every run.
const retentionSchema = z.string().regex(/^[1-9]\d*[hdw]$/, "expected hours, days or weeks, such as 12h, 90d or 8w");

export const deadlineSchema = z
  .string()
  .regex(/^[1-9]\d*[mhd]$/, "expected minutes, hours or days, such as 30m, 6h or 1d")
  .describe("A scheduled audit that has not finished this long after its scheduled time is overdue. Default: 2h.");

export const teamSchema = z
  .strictObject({
    monthly_cost: z.number().positive().describe("US dollars for all of the team's runs in a calendar month (UTC)."),
    retention: retentionSchema.describe("Replaces the top-level `retention` for the team's runs."),
    webhook: webhooksSchema.describe("One or more receivers of the team's alerts."),
  })
  .partial();

export const operationSettingsSchema = z
  .strictObject({
    webhook: webhooksSchema.describe("One or more receivers of every agent's alerts."),
    service_url: httpUrlSchema.describe("The public URL of `remit serve`, for the links in alerts."),
    retention: retentionSchema.describe("Workers delete a run's transcripts this long after it ended."),
    deadline: deadlineSchema,
  })
  .partial();
