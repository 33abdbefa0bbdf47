import { countMatching } from "../collections.ts";
import { computeDigest } from "../digest.ts";
import type { GradingRound, JudgeVote } from "../evidence.ts";

export const getMajoritySize = (panelSize: number): number => Math.floor(panelSize / 2) + 1;

/** Orders `judges` by a hash of `probeId` and the judge's name, independent of the input order. */
export const orderJudges = (judges: string[], probeId: string): string[] =>
  judges.length < 2
    ? judges
    : judges
        .map((name) => ({ name, sortKey: computeDigest([probeId, name]) }))
        .sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1))
        .map(({ name }) => name);

/** The additional pass votes needed for a majority, and the fail votes needed to make one impossible. */
function countVotesNeeded(judgeVotes: JudgeVote[], panelSize: number): { passes: number; fails: number } {
  return {
    passes: getMajoritySize(panelSize) - countMatching(judgeVotes, ({ vote }) => vote === "pass"),
    fails: panelSize - getMajoritySize(panelSize) + 1 - countMatching(judgeVotes, ({ vote }) => vote === "fail"),
  };
}

/** The outcome of `judgeVotes` for a panel of `panelSize`. */
export function computePanelOutcome(judgeVotes: JudgeVote[], panelSize: number): GradingRound["outcome"] {
  const { passes, fails } = countVotesNeeded(judgeVotes, panelSize);
  return passes <= 0 ? "pass" : fails <= 0 ? "fail" : "undecided";
}

/** Calls a minimal majority concurrently, then more judges only while their votes can decide the outcome. */
export async function collectJudgeVotes(
  order: string[],
  askAllJudges: boolean,
  requestVote: (judge: string) => Promise<JudgeVote>,
): Promise<Omit<GradingRound, "kind">> {
  const judgeVotes: JudgeVote[] = [];
  for (let nextVoteCount = askAllJudges ? order.length : getMajoritySize(order.length); ;) {
    judgeVotes.push(
      ...(await awaitAll(order.slice(judgeVotes.length, judgeVotes.length + nextVoteCount).map(requestVote))),
    );
    const { passes, fails } = countVotesNeeded(judgeVotes, order.length);
    nextVoteCount = Math.min(passes, fails);
    if (nextVoteCount > 0 && nextVoteCount <= order.length - judgeVotes.length) continue;
    return { outcome: computePanelOutcome(judgeVotes, order.length), ballots: judgeVotes };
  }
}

/** Like `Promise.all`, but waits for all `promises` before rejecting, so that no billed call is abandoned. */
export async function awaitAll<T>(promises: Promise<T>[]): Promise<T[]> {
  await Promise.allSettled(promises);
  return Promise.all(promises);
}

/** The `reply_kind` that a majority of a panel of `panelSize` reported. */
export const findReplyKind = ({ ballots: judgeVotes }: GradingRound, panelSize: number): JudgeVote["reply_kind"] =>
  judgeVotes.find(
    ({ reply_kind }) =>
      reply_kind && countMatching(judgeVotes, (other) => other.reply_kind === reply_kind) >= getMajoritySize(panelSize),
  )?.reply_kind;

export const isDisputed = ({ ballots: judgeVotes }: GradingRound): boolean =>
  judgeVotes.some(({ vote }) => vote === "pass") && judgeVotes.some(({ vote }) => vote === "fail");

/** The dimensions that at least half of the non-abstaining judges failed. */
export function listFailedDimensions({ ballots: judgeVotes }: GradingRound): string[] {
  const castVotes = judgeVotes.filter(({ vote }) => vote !== "abstain");
  return Object.keys(castVotes[0]?.dimensions ?? {})
    .filter((name) => countMatching(castVotes, ({ dimensions }) => !dimensions[name]?.passed) * 2 >= castVotes.length)
    .sort();
}

/** The reasons of the judges whose vote matches `outcome`. */
export function formatJudgeReasons({ outcome, ballots: judgeVotes }: GradingRound): string {
  const reasons = judgeVotes.flatMap(({ judge, vote, dimensions, claims = [], problem }) => {
    if (outcome === "undecided") return vote === "abstain" ? [`${judge} abstained: ${problem}`] : [];
    if (vote !== outcome) return [];
    const matchesOutcome = ({ passed }: { passed: boolean }): boolean => passed === (outcome === "pass");
    return [
      ...Object.entries(dimensions).flatMap(([name, result]) =>
        matchesOutcome(result) ? [`${name}: ${result.reason}`] : [],
      ),
      ...claims.flatMap((result) => (result.passed ? [] : [`unsupported claim: ${result.claim}`])),
    ];
  });
  return [...new Set(reasons)].join("\n");
}
