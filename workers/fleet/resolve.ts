import { type ResolvedRun, resolveAudit } from "../../config/audit.ts";
import type { Context } from "../../config/options.ts";
import { UserError } from "../../engine/errors.ts";
import type { Budget } from "../../engine/spec.ts";
import { mergeBudgets, type Submission } from "../../engine/submission.ts";

/** Resolves `submission` against the config in `context`. `budgets` can only lower the configured budgets. */
export function resolveSubmission(
  submission: Submission,
  budgets: Budget,
  context: Context,
  dryRun = false,
): ResolvedRun {
  const { agent, fixture_text, parameters, suite, tests, categories, seed, version } = submission;
  const options = { agent, fixtureText: fixture_text, parameters, suite, tests, categories, seed, version };
  const gateOptions = {
    allowTextOnly: submission.allow_text_only,
    // A submission cannot switch off the operator's `fail_on_blocked`.
    failOnBlocked: submission.fail_on_blocked || undefined,
    failFast: submission.fail_fast,
    gateProbes: submission.gate_probes,
    maxSteps: submission.max_steps,
    repeat: submission.repeat,
  };
  const { needsConsent, ...resolved } = resolveAudit(
    { ...options, ...gateOptions, judgeBatch: submission.judge_batch, dryRun },
    { ...context, noKeyFlags: true },
  );
  if (needsConsent) {
    throw new UserError(
      `Probes request destructive actions, and ${agent} is a deployed agent that might perform them. ` +
        "If its actions do no harm, its operator can set `contained: true` for it in the config.",
    );
  }
  return { ...resolved, spec: { ...resolved.spec, budget: mergeBudgets(resolved.spec.budget, budgets) } };
}
