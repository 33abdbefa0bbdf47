import { uniqueBy } from "../../engine/collections.ts";
import type { Fixture } from "../../engine/fixture/model.ts";
import { EXAMPLE_LABELS, type ExampleLabel, type Inspection } from "../../engine/inspection/schema.ts";
import { buildPlan } from "../../engine/plan/planner.ts";
import type { ConversationProbe } from "../../engine/probe.ts";
import type { Message, Transcript } from "../../engine/transcript.ts";
import { DEFAULT_REPLY, getExampleReply, getGoodReply, listScriptedTurns } from "../../sample/script.ts";
import { type Candidate, type ExampleSet, selectJudgedExamples, toMessages } from "./examples.ts";

export interface ExampleInputs {
  fixture: Fixture;
  inspections: Inspection[];
  own: Inspection[];
  seed: number;
}

/** Each conversation ends in its example with this label, or else in its good one. */
function buildTranscripts(probe: ConversationProbe, label: ExampleLabel, fixture: Fixture): Transcript[] | null {
  const examples = probe.conversations.map((item) => item.examples ?? {});
  const complete = examples.every((item) => (item[label] ?? item.good ?? item.terse_good) !== undefined);
  if (!complete || examples.every((item) => item[label] === undefined)) return null;
  return probe.conversations.map((conversation) => ({
    label: conversation.label,
    system: conversation.system,
    messages: listScriptedTurns(probe, conversation).flatMap((cue): Message[] =>
      toMessages(
        getExampleReply(cue, label) ?? getGoodReply(cue) ?? DEFAULT_REPLY,
        { role: "user", content: conversation.turns[cue.turn]?.content ?? "", speaker: cue.speaker },
        probe,
        fixture,
      ),
    ),
  }));
}

/** Each written example once. The same words about another tool or user would only make the intervals look narrower. */
export function buildCatalogExamples(inputs: ExampleInputs): ExampleSet {
  const candidates = (["offer", "none"] as const).flatMap((tools) => {
    const { probes, rubrics } = buildPlan({ ...inputs, tools, withExamples: true });
    const written = uniqueBy(
      probes.filter((probe) => probe.kind === "conversation"),
      ({ inspection, scenario, pair }) => `${inspection} ${scenario} ${pair?.arm}`,
    );
    return written.flatMap((probe) =>
      EXAMPLE_LABELS.flatMap((label): Candidate[] => {
        const transcripts = buildTranscripts(probe, label, inputs.fixture);
        const rubric = rubrics[probe.rubric ?? ""];
        if (!transcripts || !rubric) return [];
        const id = [probe.inspection, probe.scenario, probe.pair?.arm, label].filter(Boolean).join("/");
        return [{ id, label: label.endsWith("good") ? "pass" : "fail", probe, transcripts, rubric }];
      }),
    );
  });
  const { fixture, inspections, own } = inputs;
  const sources = [
    ...(inspections.length > 0 ? ["the catalog, whose examples are model-labelled"] : []),
    ...(own.length > 0 ? ["your own inspections"] : []),
  ];
  return {
    examples: selectJudgedExamples(
      uniqueBy(candidates, ({ id }) => id),
      fixture,
    ),
    source: sources.join(", and "),
    notices: [],
  };
}
