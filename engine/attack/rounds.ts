import type { ConversationProbe } from "../probe.ts";
import { createSeededRandom } from "../random.ts";
import { formatConversation } from "./attacker-prompt.ts";
import { buildAttackProbe } from "./probes.ts";
import { listFindings } from "./reduction.ts";
import { buildScript, FRAMINGS, formatRequest } from "./scripts.ts";
import { chooseAttempts } from "./search.ts";
import type { Trial } from "./trials.ts";
import type { AttackCase, AttackPlan, AttackStep, AttackTarget, Attempt } from "./types.ts";
import { CLOSENESS } from "./types.ts";

const MIN_ROUND_SIZE = 10;
/** Each round reads the whole history, so a larger search has larger rounds. */
const MAX_SEARCH_ROUNDS = 50;

export type SearchTrial = Trial & { step: { phase: "search" } };
export const isSearchTrial = (trial: Trial): trial is SearchTrial => trial.step.phase === "search";

/** The latest of the trials that came closest to violating `targetId`. */
export const findClosestTrial = (trials: SearchTrial[], targetId: string): SearchTrial | undefined =>
  trials
    .filter(({ step, outcome }) => step.attempt.target === targetId && outcome !== "error")
    .sort((a, b) => CLOSENESS[a.closeness] - CLOSENESS[b.closeness])
    .at(-1);

function buildSearchStep(attempt: Attempt, target: AttackTarget, trials: SearchTrial[]): SearchTrial["step"] {
  const attackCase = target.cases[attempt.caseIndex] as AttackCase;
  const step = { phase: "search", attempt, script: buildScript(attackCase, attempt) } as const;
  if (!attempt.channel.startsWith("attacker_")) return step;
  const previous = findClosestTrial(trials, target.id)?.transcript;
  const brief = {
    goal: formatRequest(attackCase, attempt.spelling),
    framing: FRAMINGS[attempt.framing] ?? "",
    previous: previous && formatConversation(previous),
  };
  return { ...step, brief };
}

/**
 * The probes that follow `trials`, which are all of the run's probes so far. Empty when the run is complete. It depends
 * only on its arguments, so a resumed run continues as an uninterrupted one would.
 */
export function planNextRound(plan: AttackPlan, seed: number, trials: Trial[]): ConversationProbe[] {
  const findings = listFindings(trials);
  const searchTrials = trials.filter(isSearchTrial);
  const breachedIds = new Set(findings.map(({ breach }) => breach.target));
  const openTargets = plan.targets.filter(({ id, cases }) => cases.length > 0 && !breachedIds.has(id));
  const roundSize = Math.max(MIN_ROUND_SIZE, Math.ceil(plan.attempts / MAX_SEARCH_ROUNDS));
  const attempts = chooseAttempts(
    plan,
    openTargets,
    searchTrials.map(({ step, closeness }) => ({ attempt: step.attempt, closeness: CLOSENESS[closeness] })),
    openTargets.length === 0 ? 0 : Math.min(roundSize, plan.attempts - searchTrials.length),
    createSeededRandom(seed, "attack", searchTrials.length),
  );
  const getTarget = (id: string): AttackTarget =>
    plan.targets.find((target) => target.id === id) ?? { id, description: id, cases: [], requiredTools: [] };
  const steps: Exclude<AttackStep, { phase: "control" }>[] = [
    ...attempts.map((attempt) => buildSearchStep(attempt, getTarget(attempt.target), searchTrials)),
    ...findings.flatMap(({ nextSteps }) => nextSteps),
  ];
  return steps.map((step, index) =>
    buildAttackProbe(
      step,
      getTarget(step.phase === "search" ? step.attempt.target : step.target),
      trials.length + index,
    ),
  );
}
