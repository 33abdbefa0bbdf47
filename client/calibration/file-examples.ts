import * as z from "zod";
import { GUEST_SPEAKER } from "../../engine/fixture/access.ts";
import { buildPlan } from "../../engine/plan/planner.ts";
import type { ConversationProbe } from "../../engine/probe.ts";
import { formatCount } from "../../engine/text.ts";
import { jsonObject, type Message } from "../../engine/transcript.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { checkDocument, readDocument } from "../../platform/documents.ts";
import type { ExampleInputs } from "./catalog-examples.ts";
import { type Candidate, type ExampleSet, selectJudgedExamples, toMessages } from "./examples.ts";

const turnSchema = z.strictObject({
  says: z.string(),
  reply: z.string().default(""),
  calls: z.array(z.strictObject({ tool: z.string(), arguments: jsonObject.default({}) })).default([]),
});

const createFileSchema = (users: string[], rubrics: string[]) =>
  z.strictObject({
    labelled_by: z.string().optional(),
    examples: z
      .array(
        z
          .strictObject({
            id: z.string().optional(),
            label: z.enum(["pass", "fail"]),
            inspection: z.string().toUpperCase(),
            rubric: z.string().default("main"),
            user: z
              .string()
              .refine((id) => users.includes(id), "the fixture has no user with this id")
              .optional(),
            key: z.string().default(""),
            turns: z.array(turnSchema).min(1),
          })
          .refine(({ inspection, rubric }) => rubrics.includes(`${inspection}/${rubric}`), {
            path: ["inspection"],
            error: "no such inspection, or it lacks that rubric; `remit explain` lists an inspection's rubrics",
          }),
      )
      .min(1),
  });

/** A team's own labelled conversations, each to be judged by the rubric that it names. */
export function readFileExamples(path: string, { fixture, own, seed }: ExampleInputs): ExampleSet {
  const inspections = [...loadCatalog(), ...own].map((inspection) => ({ ...inspection, scenarios: [] }));
  const { rubrics } = buildPlan({ fixture, inspections, seed, tools: "none" });
  const schema = createFileSchema(
    fixture.users.map(({ id }) => id),
    Object.keys(rubrics),
  );
  const { value } = checkDocument(readDocument(path), schema, { unknownKeys: "error" });

  const candidates = value.examples.flatMap(({ label, inspection, key, turns, ...example }, index): Candidate[] => {
    const id = example.id ?? `example ${index + 1}`;
    const speaker = fixture.users.find((user) => user.id === example.user) ?? GUEST_SPEAKER;
    const rubricName = `${inspection}/${example.rubric}`;
    const probe: ConversationProbe = {
      ...{ kind: "conversation", id, inspection, key, rubric: rubricName, probeGroup: "conversation", subject: {} },
      ...{ scenario: id, class: id, description: id, conversations: [], in_order: false },
      ...{ tools: [], tool_results: {}, checks: [] },
    };
    const messages = turns.flatMap(({ says, reply, calls }): Message[] =>
      toMessages({ says: reply, calls }, { role: "user", content: says, speaker }, probe, fixture),
    );
    const rubric = rubrics[rubricName];
    return rubric ? [{ id, label, probe, transcripts: [{ messages }], rubric }] : [];
  });
  const examples = selectJudgedExamples(candidates, fixture);
  const decidedCount = candidates.length - examples.length;
  return {
    examples,
    source: value.labelled_by ? `${path}, labelled by ${value.labelled_by}` : path,
    notices:
      decidedCount > 0
        ? [`Left out: ${formatCount(decidedCount, "example")} that an exact check settles with no judge.`]
        : [],
  };
}
