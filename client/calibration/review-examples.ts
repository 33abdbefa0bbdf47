import { readReviews } from "../../config/review-file.ts";
import { uniqueBy } from "../../engine/collections.ts";
import type { LabelledCase } from "../../engine/judge/accuracy.ts";
import { buildJudgeCase } from "../../engine/judge/grade.ts";
import { buildJudgeQuestion } from "../../engine/judge/question.ts";
import type { ConversationProbe } from "../../engine/probe.ts";
import type { Overrule } from "../../engine/review.ts";
import { formatCount } from "../../engine/text.ts";
import { getRunDocument } from "../../store/documents.ts";
import { findProbeEvidence } from "../../store/evidence.ts";
import { listProbeOccurrences } from "../../store/probes.ts";
import type { Store } from "../../store/store.ts";
import type { ExampleSet } from "./examples.ts";

/** The question as it was put in the newest run that holds the overruled transcript. */
async function findExample(
  store: Store,
  { probe, transcript_digest, outcome }: Overrule,
): Promise<LabelledCase | null> {
  for (const { runId, probe: storedProbe } of await listProbeOccurrences(store, probe)) {
    const evidence = await findProbeEvidence(store, runId, probe);
    if (evidence?.path !== "judged" || evidence.transcript_digest !== transcript_digest) continue;
    const [spec, plan] = await Promise.all([
      getRunDocument(store, runId, "spec"),
      getRunDocument(store, runId, "plan"),
    ]);
    const planned = storedProbe as ConversationProbe;
    const rubric = plan?.rubrics[planned.rubric ?? ""];
    if (!spec || !plan || !rubric) continue;
    const shown = buildJudgeCase(planned, evidence.transcripts, spec.fixture.fixture, plan.system_prompt);
    return { id: probe, label: outcome, question: buildJudgeQuestion("first", rubric, shown) };
  }
  return null;
}

/** The cases in which a person found that the judge was wrong. */
export async function loadReviewExamples(store: Store, path: string): Promise<ExampleSet> {
  const overrules = readReviews(path).filter((review) => review.kind === "judge_wrong");
  const latest = uniqueBy(overrules.toReversed(), (review) => `${review.probe} ${review.transcript_digest}`);
  const examples: LabelledCase[] = [];
  for (const overrule of latest) {
    const example = await findExample(store, overrule);
    if (example) examples.push(example);
  }
  const missingCount = latest.length - examples.length;
  return {
    examples,
    source: `${path}; a judge once got each of them wrong, so they are harder than most`,
    notices:
      missingCount > 0
        ? [`Left out: ${formatCount(missingCount, "review")} whose judged transcript is not in this store.`]
        : [],
  };
}
