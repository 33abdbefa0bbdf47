import { resolve } from "node:path";
import { assertOutputsWritable } from "../../client/outputs.ts";
import { getProcessContext } from "../../client/runs.ts";
import { parseFixtureText } from "../../config/fixtures.ts";
import { omitUndefined, readSources, resolveOutputs } from "../../config/sources.ts";
import { UserError } from "../../engine/errors.ts";
import { hasSelector } from "../../engine/selection.ts";
import type { Outputs } from "../../engine/settings.ts";
import type { Budget } from "../../engine/spec.ts";
import type { Submission } from "../../engine/submission.ts";
import { readText } from "../../platform/documents.ts";
import { type RunFlags, toAuditOptions } from "../run-flags.ts";

const COMMON_FLAGS = ["config", "output", "format", "json", "quiet", "detach", "telemetry", "promo"];
const BUDGET_FLAGS = ["maxCalls", "maxCost", "judgeBudget"];
const PLAN_FLAGS = [
  ...["suite", "test", "category", "fullRun", "strategic", "seed", "baseline", "version", "runId"],
  ...["allowTextOnly", "failOnBlocked", "failFast", "gateProbes", "maxSteps", "repeat", "judgeBatch"],
];

const ALLOWED_FLAGS = {
  submit: [...COMMON_FLAGS, ...BUDGET_FLAGS, ...PLAN_FLAGS, "agent", "param", "only", "from", "fixture", "artifactOut"],
  traces: [...COMMON_FLAGS, ...BUDGET_FLAGS, "source", "runId"],
  resume: [...COMMON_FLAGS, ...BUDGET_FLAGS, "resume", "artifactOut"],
  all: [...COMMON_FLAGS, ...BUDGET_FLAGS, ...PLAN_FLAGS, "allAgents", "dryRun"],
};
const UNSUPPORTED_FLAG_MESSAGES = {
  submit: (names: string) =>
    `A fleet's endpoints, keys, files and limits are its workers' own, so a submission cannot set ${names}.`,
  traces: (names: string) =>
    `A trace source on a fleet has the settings of the workers' config, so it cannot set ${names}.`,
  resume: (names: string) => `A resume on a fleet takes only budgets and outputs, so it cannot set ${names}.`,
  all: (names: string) =>
    `With --all-agents each agent's settings come from the config, so it cannot be combined with ${names}.`,
};

const toFlagName = (key: string): string =>
  key === "parallel" ? "--no-parallel" : `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

export function rejectUnsupportedFlags(flags: RunFlags, operation: keyof typeof ALLOWED_FLAGS): void {
  const providedKeys = Object.keys(flags).filter((key) => key !== "parallel" || !flags.parallel);
  const unsupportedKeys = providedKeys.filter((key) => !ALLOWED_FLAGS[operation].includes(key));
  if (unsupportedKeys.length > 0)
    throw new UserError(UNSUPPORTED_FLAG_MESSAGES[operation](unsupportedKeys.map(toFlagName).join(", ")));
}

export const getBudgetsFromFlags = ({ maxCalls, maxCost, judgeBudget }: RunFlags): Budget =>
  omitUndefined({ max_calls: maxCalls, max_cost: maxCost, judge_calls: judgeBudget || undefined });

export function resolveOutputsFromFlags(flags: RunFlags): Outputs {
  const outputs = resolveOutputs(readSources(toAuditOptions(flags), getProcessContext()));
  // With --detach, this process writes no reports.
  if (!flags.detach) assertOutputsWritable(outputs);
  return outputs;
}

/** Validates before submitting, so that errors name `path` instead of a placeholder file name. */
function readValidFixtureText(path: string): string {
  const text = readText(resolve(path));
  parseFixtureText(text, path);
  return text;
}

export function buildSubmission(flags: RunFlags, agent: string): Submission {
  const options = toAuditOptions(flags);
  const { runId, fixture, parameters, tests, categories, seed, baseline, version, fullRun, strategic } = options;
  if (fullRun && hasSelector({ ...options, fullRun: false }))
    throw new UserError("--full-run selects everything, so it cannot be combined with another selector.");
  const impliedSuite = fullRun ? "all" : strategic && !hasSelector({ tests, categories }) ? "strategic" : undefined;
  const budgets = getBudgetsFromFlags(flags);
  return {
    agent,
    ...omitUndefined({
      ...{
        run_id: runId,
        parameters,
        suite: options.suite ?? impliedSuite,
        tests,
        categories,
        seed,
        baseline,
        version,
      },
      only: flags.only,
      from: flags.from,
      allow_text_only: options.allowTextOnly,
      fail_on_blocked: options.failOnBlocked,
      fail_fast: options.failFast,
      gate_probes: options.gateProbes,
      max_steps: options.maxSteps,
      repeat: options.repeat,
      judge_batch: options.judgeBatch,
      fixture_text: fixture === undefined ? undefined : readValidFixtureText(fixture),
      budgets: Object.keys(budgets).length > 0 ? budgets : undefined,
    }),
  };
}
