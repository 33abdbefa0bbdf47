import * as z from "zod";
import { gateSettingsSchema, judgeBatchSchema } from "./config.ts";
import { MAX_BYTES } from "./document/parse.ts";
import { UserError } from "./errors.ts";
import type { Budget } from "./spec.ts";

const singleLineString = z.string().regex(/^[^\p{Cc}]{1,200}$/u, "expected 1 to 200 characters on one line");
const singleLineStrings = z.array(singleLineString).max(500);

export const budgetsSchema = z
  .strictObject({
    max_calls: z.int().positive(),
    max_cost: z.number().positive().describe("US dollars."),
    judge_calls: z.int().positive(),
  })
  .partial()
  .describe("For the whole run. Each can only be lower than the config's.");

/** The fields that a submitter may set. Only the operator configures endpoints, keys, files and limits. */
export const submissionSchema = z.strictObject({
  agent: singleLineString.describe("An agent's name in the config."),
  run_id: singleLineString.optional().describe("An idempotency key: an identical submission returns the same run."),
  fixture_text: z.string().min(1).max(MAX_BYTES).optional().describe("A fixture's YAML or JSON."),
  parameters: z
    .record(singleLineString, singleLineString)
    .optional()
    .describe("Values for the placeholders in the agent's URL."),
  suite: singleLineString.optional(),
  tests: singleLineStrings.optional().describe("Inspection ids."),
  categories: singleLineStrings.optional(),
  seed: z.int().nonnegative().optional(),
  baseline: singleLineString.optional().describe("An earlier run of the same agent, or `latest`."),
  only: singleLineString
    .optional()
    .describe("A finding's id. Only its failed probes are sent, and the run is a variant."),
  from: singleLineString
    .optional()
    .describe("With `only`: the run that has the finding. Default: the latest that has it."),
  version: singleLineString.optional().describe("The deployment's label."),
  ...gateSettingsSchema.partial().shape,
  judge_batch: judgeBatchSchema.optional(),
  budgets: budgetsSchema.optional(),
});
export type Submission = z.infer<typeof submissionSchema>;

/** The agent information that is visible to submitters. It contains no URL, key variable or path. */
export interface AgentRegistration {
  name: string;
  team: string | null;
  schedule: string | null;
  pool: string;
  /** A regular expression for each placeholder in the agent's URL. */
  parameters: Record<string, string>;
  /** The maximum budget of one run. */
  budgets: Budget;
  own_inspections: { id: string; category: string }[];
  /** Set by a fleet worker: the digests of this agent's settings and of all of the pool's, and the worker's build id. */
  source?: { agent_digest: string; config_digest: string; build_id: string };
}

export const DEFAULT_POOL = "default";

/** `run_id` is already used by a different submission. */
export class ConflictError extends UserError {
  override name = "ConflictError";
}

export function parseUserInput<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  throw new UserError(
    error.issues.map(({ path, message }) => `${path.join(".") || "submission"}: ${message}`).join("\n"),
  );
}

/** With `only`, the source run decides these. */
const RERUN_CONFLICTS = [
  "suite",
  "tests",
  "categories",
  "fixture_text",
  "seed",
  "baseline",
  "allow_text_only",
  "gate_probes",
] as const;

export function assertValidRerun(submission: Submission): void {
  const { only, from } = submission;
  if (only === undefined && from !== undefined) throw new UserError(`from ${JSON.stringify(from)} needs only.`);
  const conflict = only !== undefined && RERUN_CONFLICTS.find((key) => submission[key] !== undefined);
  if (conflict) throw new UserError(`only ${JSON.stringify(only)} cannot be combined with ${conflict}.`);
}

const BUDGET_KEYS = budgetsSchema.keyof().options;

export function assertWithinBudget(requested: Budget, maxBudget: Budget): void {
  const exceededKey = BUDGET_KEYS.find((key) => (requested[key] ?? 0) > (maxBudget[key] ?? Infinity));
  if (exceededKey)
    throw new UserError(
      `budgets.${exceededKey} is ${requested[exceededKey]}, but the agent's ${exceededKey} is ${maxBudget[exceededKey]}, and only its operator can raise that.`,
    );
}

export function mergeBudgets(maxBudget: Budget, requested: Budget): Budget {
  const minimums = BUDGET_KEYS.map(
    (key) => [key, Math.min(requested[key] ?? Infinity, maxBudget[key] ?? Infinity)] as const,
  );
  return Object.fromEntries(minimums.filter(([, amount]) => amount < Infinity));
}

export type AgentSummary = Pick<AgentRegistration, "name" | "team" | "schedule" | "pool"> & {
  /** The placeholders in the agent's URL, if it has any. */
  parameters?: string[];
};
