import { countMatching } from "../collections.ts";
import type { ProbeResult } from "../evidence.ts";
import type { Metadata, Summary } from "../scorecard.ts";
import { computeKrippendorffAlpha } from "./alpha.ts";
import { computeRatio, roundScore } from "./numbers.ts";

export function summarizePanel(judges: Metadata["judges"], probeResults: ProbeResult[]): Summary["panel"] {
  const rounds = probeResults.map((probeResult) => Object.entries(probeResult.votes ?? {}));
  const byJudge = Map.groupBy(rounds.flat(), ([judge]) => judge);
  const names = new Set([...judges.map(({ name }) => name), ...[...byJudge.keys()].sort()]);
  const multiVoteRounds = rounds
    .map((round) => round.map(([, vote]) => vote).filter((vote) => vote !== "abstain"))
    .filter((votes) => votes.length > 1);
  const unanimousCount = countMatching(multiVoteRounds, (votes) => new Set(votes).size === 1);
  const alpha = computeKrippendorffAlpha(multiVoteRounds);
  return {
    votes: [...names].map((judge) => {
      const countVotes = (expected: string): number =>
        countMatching(byJudge.get(judge) ?? [], ([, vote]) => vote === expected);
      return { judge, pass: countVotes("pass"), fail: countVotes("fail"), abstain: countVotes("abstain") };
    }),
    agreement: computeRatio(unanimousCount, multiVoteRounds.length),
    ...(names.size > 1 && {
      alpha: {
        value: alpha && roundScore(alpha),
        probes: multiVoteRounds.length,
        probes_with_skipped_judges: countMatching(rounds, ({ length }) => length > 0 && length < names.size),
      },
    }),
    disputed: probeResults.filter((probeResult) => probeResult.disputed).map((probeResult) => probeResult.test_case_id),
  };
}
