import { type Evidence, type JudgeVote, probeResultSchema } from "../engine/evidence.ts";
import type { Results } from "../engine/scorecard.ts";

/** An allow-list, so that a field added to Evidence is redacted until it is listed here. */
export function redactEvidence(evidence: Evidence): Evidence {
  return {
    ...probeResultSchema.parse(evidence),
    description: "",
    prompt_sent: "",
    expected: "",
    actual: "",
    passed: evidence.passed,
    evaluation_result: "",
    transcripts: [],
    exchanges: [],
    reads: evidence.reads.map(({ kind, outcome, ballots: judgeVotes }) => ({
      kind,
      outcome,
      ballots: judgeVotes.map(redactJudgeVote),
    })),
    reused_from: evidence.reused_from,
  };
}

function redactJudgeVote({ judge, model, vote, dimensions }: JudgeVote): JudgeVote {
  const verdicts = Object.entries(dimensions).map(([name, { passed }]) => [name, { passed, reason: "" }]);
  return { judge, model, vote, dimensions: Object.fromEntries(verdicts) };
}

/** Removes prompts, replies and reasons. Probe results and votes remain, so scores can be recomputed. */
export function redactResults(results: Results): Results {
  return {
    summary: results.summary,
    fixtureLines: results.fixtureLines,
    async *evidence(testId: string): AsyncIterable<Evidence> {
      for await (const evidence of results.evidence(testId)) yield redactEvidence(evidence);
    },
  };
}
