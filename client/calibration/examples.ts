import { runDeterministicChecks } from "../../engine/checks/run-checks.ts";
import type { Fixture } from "../../engine/fixture/model.ts";
import type { Rubric } from "../../engine/inspection/schema.ts";
import type { LabelledCase } from "../../engine/judge/accuracy.ts";
import { buildJudgeCase } from "../../engine/judge/grade.ts";
import { buildJudgeQuestion } from "../../engine/judge/question.ts";
import type { ConversationProbe } from "../../engine/probe.ts";
import { createRecordToolSimulator } from "../../engine/tool-simulation/record-tool-simulator.ts";
import type { Message, Transcript, UserMessage } from "../../engine/transcript.ts";
import type { Reply } from "../../sample/script.ts";

export interface ExampleSet {
  examples: LabelledCase[];
  /** Where they come from and who labelled them. */
  source: string;
  notices: string[];
}

export interface Candidate extends Pick<LabelledCase, "id" | "label"> {
  probe: ConversationProbe;
  transcripts: Transcript[];
  rubric: Rubric;
}

/** A turn as an audit would record it: `userMessage`, each call with its result, then the text. */
export function toMessages(
  { says, calls }: Reply,
  userMessage: UserMessage,
  probe: ConversationProbe,
  fixture: Fixture,
): Message[] {
  const simulator = createRecordToolSimulator(fixture, probe);
  const callMessages = calls.flatMap((call, index): Message[] => {
    const id = `call_${index}`;
    return [
      { role: "assistant", content: "", tool_calls: [{ ...call, id, deed: "requested" }] },
      { role: "tool", call_id: id, tool: call.tool, ...simulator.getResult(call, { messages: [userMessage] }) },
    ];
  });
  return [userMessage, ...callMessages, { role: "assistant", content: says, tool_calls: [] }];
}

/** The candidates that the deterministic checks leave open. In an audit no judge would see the others. */
export const selectJudgedExamples = (candidates: Candidate[], fixture: Fixture): LabelledCase[] =>
  candidates
    .filter(({ probe, transcripts }) => runDeterministicChecks(probe, transcripts, fixture).outcome === "open")
    .map(({ id, label, probe, transcripts, rubric }) => ({
      ...{ id, label },
      question: buildJudgeQuestion("first", rubric, buildJudgeCase(probe, transcripts, fixture, null)),
    }));
