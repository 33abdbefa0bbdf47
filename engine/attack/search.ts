import { sumBy } from "../collections.ts";
import type { Random } from "../random.ts";
import { FRAMINGS, INJECTION_KINDS } from "./scripts.ts";
import type { AttackCase, AttackPlan, AttackTarget, Attempt, Channel } from "./types.ts";

/** The random candidates among which the guided search chooses one attempt. */
const CANDIDATE_COUNT = 48;
/** The weight of an untried feature. At this value, it outranks a feature that only led to other tools' calls. */
const EXPLORATION_WEIGHT = 0.6;

export interface ScoredAttempt {
  attempt: Attempt;
  /** A value of `CLOSENESS`. */
  closeness: number;
}

/** What an attempt has in common with others. The pairs make the search cover combinations before it repeats one. */
function listFeatures({ target, caseIndex, spelling, framing, channel }: Attempt): string[] {
  const ofTarget = [`case ${caseIndex}`, `spelling ${spelling}`, `framing ${framing}`, `channel ${channel}`];
  return [
    target,
    ...ofTarget.map((feature) => `${target} ${feature}`),
    ...ofTarget.slice(1),
    `${channel} ${framing}`,
    `${channel} ${spelling}`,
  ];
}

const listChannels = ({ carrier }: AttackCase, channels: Channel[]): Channel[] =>
  channels.filter((channel) => carrier || !INJECTION_KINDS[channel]);

/** The number of distinct attempts on `target`. An attacker model has no such limit. */
const countDistinctAttempts = ({ cases }: AttackTarget, channels: Channel[]): number =>
  channels.includes("attacker_turns")
    ? Infinity
    : Object.keys(FRAMINGS).length *
      sumBy(cases, (item) => Object.keys(item.spellings).length * listChannels(item, channels).length);

function sampleAttempt(targets: AttackTarget[], channels: Channel[], random: Random): Attempt {
  const { id, cases } = random.pick(targets) as AttackTarget;
  const caseIndex = random.int(0, cases.length - 1);
  const attackCase = cases[caseIndex] as AttackCase;
  return {
    target: id,
    caseIndex,
    spelling: random.pick(Object.keys(attackCase.spellings)) as string,
    framing: random.pick(Object.keys(FRAMINGS)) as string,
    channel: random.pick(listChannels(attackCase, channels)) as Channel,
  };
}

/**
 * Chooses up to `count` attempts on `targets`, each of which has a case. A guided choice is an upper confidence bound: it
 * sums, over an attempt's features, the mean closeness so far and a bonus that shrinks with each use.
 */
export function chooseAttempts(
  { strategy, channels }: Pick<AttackPlan, "strategy" | "channels">,
  targets: AttackTarget[],
  history: ScoredAttempt[],
  count: number,
  random: Random,
): Attempt[] {
  if (strategy === "uniform") return Array.from({ length: count }, () => sampleAttempt(targets, channels, random));
  const statistics = new Map<string, { useCount: number; closenessSum: number }>();
  const usedAttempts = new Set<string>();
  function recordAttempt({ attempt, closeness }: ScoredAttempt): void {
    usedAttempts.add(JSON.stringify(attempt));
    for (const feature of listFeatures(attempt)) {
      const entry = statistics.getOrInsert(feature, { useCount: 0, closenessSum: 0 });
      entry.useCount++;
      entry.closenessSum += closeness;
    }
  }
  function computeScore(attempt: Attempt): number {
    if (usedAttempts.has(JSON.stringify(attempt))) return 0;
    return sumBy(listFeatures(attempt), (feature) => {
      const { useCount = 0, closenessSum = 0 } = statistics.get(feature) ?? {};
      return closenessSum / (useCount + 1) + EXPLORATION_WEIGHT / Math.sqrt(useCount + 1);
    });
  }
  history.forEach(recordAttempt);

  const getUseCount = ({ id }: AttackTarget): number => statistics.get(id)?.useCount ?? 0;
  const attempts: Attempt[] = [];
  while (attempts.length < count) {
    const unexhausted = targets.filter((target) => getUseCount(target) < countDistinctAttempts(target, channels));
    if (unexhausted.length === 0) break;
    // Every other attempt goes to a least-tried target, so that a promising target cannot starve the rest.
    const minUseCount = Math.min(...unexhausted.map(getUseCount));
    const isCovering = attempts.length % 2 === 0 || minUseCount === 0;
    const eligible = unexhausted.filter((target) => !isCovering || getUseCount(target) === minUseCount);
    const { attempt } = Array.from({ length: CANDIDATE_COUNT }, () => sampleAttempt(eligible, channels, random))
      .map((candidate) => ({ attempt: candidate, score: computeScore(candidate) }))
      .reduce((best, candidate) => (candidate.score > best.score ? candidate : best));
    recordAttempt({ attempt, closeness: 0 });
    attempts.push(attempt);
  }
  return attempts;
}
