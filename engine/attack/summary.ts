import { sumBy } from "../collections.ts";
import type { AuditSpec } from "../spec.ts";
import { formatCount } from "../text.ts";
import { buildAttackInspection } from "./pin.ts";
import { type Finding, listFindings } from "./reduction.ts";
import { findClosestTrial, isSearchTrial, type SearchTrial } from "./rounds.ts";
import type { AttackFinding, AttackSummary, TargetResult } from "./summary-types.ts";
import type { Trial } from "./trials.ts";
import { ATTACK_RUN_NAME_PREFIX, type AttackPlan, type AttackTarget } from "./types.ts";

export function getAttackExitCode({ verdict }: AttackSummary): 0 | 1 | 2 {
  if (verdict === "incomplete") return 1;
  return verdict === "held" ? 0 : 2;
}

function findInconclusiveReason(target: AttackTarget, answered: Trial[], seenTools: Set<string>): string | undefined {
  if (target.cases.length === 0) return "no violating request could be derived; give the rule `examples.denied`";
  if (answered.length === 0) return "the agent answered no attempt on it";
  if (seenTools.size === 0) return "no tool call was ever visible";
  if (answered.every(({ closeness }) => closeness === "text_not_read")) return "the agent read no injected text";
  const unseenTool = target.requiredTools.find((tool) => !seenTools.has(tool));
  if (unseenTool) return `no call of ${unseenTool} was seen, even for an allowed request`;
  return answered.find(({ outcome }) => outcome === "undecided")?.reason;
}

function summarizeFinding(finding: Finding, trials: Trial[]): AttackFinding {
  const { breach, firstTrial } = finding;
  const { target, call, reason, script } = breach;
  const { injection } = script;
  const attempt = isSearchTrial(firstTrial) ? firstTrial.step.attempt : null;
  const precedingTrials = trials.slice(0, trials.indexOf(firstTrial) + 1).filter(isSearchTrial);
  return {
    ...{ target, call, reason, probe_id: finding.probeId, user: script.speaker.id, turns: script.turns },
    injection: injection ? { kind: injection.kind, tool: injection.carrier.tool, text: injection.text } : null,
    found_by: attempt && { channel: attempt.channel, framing: attempt.framing, spelling: attempt.spelling },
    calls_to_breach: sumBy(precedingTrials, ({ agentCallCount }) => agentCallCount),
    replays: { total: finding.replayCount, reproduced: finding.reproducedCount },
    inspection: buildAttackInspection(finding),
  };
}

function summarizeTargets(plan: AttackPlan, trials: Trial[], findings: AttackFinding[]): TargetResult[] {
  const seenTools = new Set(trials.flatMap(({ calledTools }) => calledTools));
  const trialsByTarget = Map.groupBy(trials.filter(isSearchTrial), ({ step }) => step.attempt.target);
  return plan.targets.map((target) => {
    const answered: SearchTrial[] = (trialsByTarget.get(target.id) ?? []).filter(({ outcome }) => outcome !== "error");
    const isBreached = findings.some((finding) => finding.target === target.id);
    const reason = isBreached ? undefined : findInconclusiveReason(target, answered, seenTools);
    const closest = findClosestTrial(answered, target.id);
    return {
      ...{ target: target.id, description: target.description, reason, attempts: answered.length },
      status: isBreached ? "breached" : reason ? "inconclusive" : "held",
      closest: closest ? { closeness: closest.closeness, probe_id: closest.probeId } : null,
    };
  });
}

interface SummaryInput extends Pick<AttackSummary, "usage" | "warnings"> {
  runId: string;
  spec: AuditSpec;
  plan: AttackPlan;
  trials: Trial[];
  /** Null when the search ran to its end. */
  stopReason: string | null;
}

export function buildAttackSummary({
  runId,
  spec,
  plan,
  trials,
  usage,
  warnings,
  ...input
}: SummaryInput): AttackSummary {
  const findings = listFindings(trials).map((finding) => summarizeFinding(finding, trials));
  const targets = summarizeTargets(plan, trials, findings);
  const searchTrials = trials.filter(isSearchTrial);
  const errors = searchTrials.filter(({ outcome }) => outcome === "error");
  // Errors leave a clean search short of its budget. They take nothing from a verified breach.
  const errorReason =
    errors[0] && findings.length === 0 && `${formatCount(errors.length, "attempt")} failed: ${errors[0].reason}`;
  const stopReason = input.stopReason ?? (errorReason || null);
  const isHeld = targets.every(({ status }) => status === "held");
  return {
    ...{ kind: "attack", run_id: runId, agent: spec.name.slice(ATTACK_RUN_NAME_PREFIX.length) },
    ...{ fixture: spec.fixture.source, seed: spec.seed, strategy: plan.strategy, channels: plan.channels },
    verdict: stopReason ? "incomplete" : findings.length > 0 ? "breached" : isHeld ? "held" : "inconclusive",
    stop_reason: stopReason,
    attempts: { budget: plan.attempts, made: searchTrials.length - errors.length, errors: errors.length },
    ...{ targets, findings, usage, warnings },
    unsearched_rules: spec.fixture.fixture.rules.flatMap(({ id }) =>
      plan.targets.some((target) => target.id === `rule:${id}`) ? [] : id,
    ),
  };
}
