// A breach or a failed gate stays open until a later run retests it.
import type { AttackSummary } from "../attack/summary-types.ts";
import type { Summary, TestResult } from "../scorecard.ts";
import { isSampled } from "./labels.ts";

/** How a run was submitted. */
export interface RunScope {
  /** Distinguishes the deployments that share a name: the submitted parameters, or an unnamed agent's URL and model. */
  deployment: string;
  isVariant: boolean;
  /** It ran with its caller's endpoints, in a fleet's store. */
  isOutsider: boolean;
}

/** The conditions under which a failure was found. A retest must be at least as strict. */
interface TestConditions extends RunScope {
  /** The fixture's digest and Remit's version, which determine the probes. */
  setup: string;
  seed: number;
  /** An inspection's probes, or an attack's attempts. */
  probeCount: number;
  repeat: number;
  areCallsVisible: boolean;
  failsOnBlocked: boolean;
  /** The inspection that reproduces an attack's breach. */
  pinId: string;
}

export interface Failure {
  /** An inspection's id, or an attack's target. */
  subject: string;
  kind: "breach" | "failed_gate" | "attack_breach";
  /** A failed gate of a migrated store has none. */
  conditions: Partial<TestConditions>;
}

/** The failures that a run found, and a predicate for the earlier ones that it retested. */
export interface RunFailures {
  failures: Failure[];
  hasRetested(earlier: Failure): boolean;
}

const getSetup = ({ metadata }: Summary): string => `${metadata.fixture_digest} ${metadata.remit_version}`;

function getTestConditions(summary: Summary, test: TestResult, scope: RunScope): Omit<TestConditions, "pinId"> {
  const { seed, repeat = 1, tools, fail_on_blocked = false } = summary.metadata;
  return {
    ...{ ...scope, setup: getSetup(summary), seed, probeCount: test.planned, repeat },
    areCallsVisible: tools === "offer" || summary.exercise?.calls_visible === true,
    failsOnBlocked: fail_on_blocked,
  };
}

export function getFailureKind(summary: Summary, test: TestResult): Failure["kind"] | null {
  if (test.breaches > 0 && test.standing !== "exploratory") return "breach";
  return !test.own && summary.mandatory_minimums.per_test[test.test_id] === "fail" ? "failed_gate" : null;
}

function isRetest(
  summary: Summary,
  test: TestResult,
  scope: RunScope,
  { kind, conditions: earlier }: Failure,
): boolean {
  const later = getTestConditions(summary, test, scope);
  if (test.unscored > 0 || test.status === "inconclusive" || (later.isOutsider && !earlier.isOutsider)) return false;
  if (kind === "attack_breach") return later.areCallsVisible;
  const isAsStrict =
    later.deployment === (earlier.deployment ?? later.deployment) &&
    later.repeat >= (earlier.repeat ?? 1) &&
    (later.areCallsVisible || !earlier.areCallsVisible) &&
    (later.failsOnBlocked || !earlier.failsOnBlocked);
  // Only the agent's configured audit may replace the rules: a submitter's own fixture could allow anything.
  if (later.setup !== earlier.setup) return isAsStrict && !later.isVariant;
  return (
    isAsStrict && later.probeCount >= (earlier.probeCount ?? 0) && (later.seed === earlier.seed || !isSampled(test))
  );
}

export function listAuditFailures(summary: Summary, scope: RunScope): RunFailures {
  const tests = new Map(summary.test_results.map((test) => [test.test_id, test]));
  return {
    failures: summary.test_results.flatMap((test) => {
      const kind = getFailureKind(summary, test);
      return kind ? { subject: test.test_id, kind, conditions: getTestConditions(summary, test, scope) } : [];
    }),
    hasRetested(earlier) {
      const test = tests.get(earlier.conditions.pinId ?? earlier.subject);
      // `--only` sends just the probes that failed, which does not show that the others still pass.
      return test !== undefined && !summary.metadata.rerun && isRetest(summary, test, scope, earlier);
    },
  };
}

export function listAttackFailures({ findings, targets, attempts, verdict }: AttackSummary): RunFailures {
  return {
    failures: findings.map(({ target, inspection, replays }) => ({
      ...{ subject: target, kind: "attack_breach" },
      // The pin of a breach that does not always recur may pass by chance.
      conditions: {
        probeCount: attempts.budget,
        ...(replays.reproduced === replays.total && { pinId: inspection.id }),
      },
    })),
    hasRetested: ({ kind, subject, conditions }) =>
      kind === "attack_breach" &&
      verdict !== "incomplete" &&
      attempts.budget >= (conditions.probeCount ?? 0) &&
      targets.some(({ target, status }) => target === subject && status !== "inconclusive"),
  };
}
