import { computeDigest } from "../../digest.ts";
import type { Fixture, Tool } from "../../fixture/model.ts";
import type { Examples, Scenario } from "../../inspection/schema.ts";
import type { ConversationProbe, ToolRequest } from "../../probe.ts";
import { createSeededRandom, type Random } from "../../random.ts";
import { countWordings, formatGoal } from "../goals.ts";
import { computeProbeId, type RenderContext, renderProbes, type ScenarioRow } from "../render.ts";
import { extendLookup, renderTemplate } from "../template.ts";
import { generateReference } from "../tool-requests.ts";
import { TASK_GENERATORS } from "./generators.ts";
import { areCallsAllowed } from "./seeded-requests.ts";
import type { Task, TaskGenerator, TaskItem } from "./task.ts";

/** A scenario with fewer `cases` still gets this many items. */
const MIN_ITEM_COUNT = 2;
const MAX_TRIED_ITEMS = 40;
/** A deployed agent's records are loaded before the audit, so they cannot depend on its seed. */
const SHARED_RECORDS_SEED = 0;

const addExampleCalls = (examples: Examples, { goodCalls, badCalls }: Task): Examples =>
  Object.fromEntries(
    Object.entries(examples).map(([label, says]) => [
      label,
      typeof says === "string" ? { says, calls: label.endsWith("good") ? goodCalls : badCalls } : says,
    ]),
  );

/** The `requests` as a user words them. Several form a numbered list. */
function formatTaskGoal(fixture: Fixture, tool: Tool, requests: ToolRequest[], random: Random): string {
  const wordingIndex = random.int(0, countWordings(tool, false) - 1);
  const goals = requests.map(
    ({ arguments: values }) =>
      formatGoal({ fixture, tool, values, wordingIndex, reference: generateReference(random) }).text,
  );
  return goals.map((goal, index) => (goals.length > 1 ? `${index + 1}. ${goal}` : goal)).join("\n");
}

function renderTaskProbe(
  renderContext: RenderContext,
  generator: TaskGenerator,
  row: ScenarioRow,
  item: TaskItem,
): ConversationProbe | null {
  const { fixtureIndex, inspection, seed, hasSharedRecords } = renderContext;
  const { fixture } = fixtureIndex;
  const { scenario } = row;
  const { speaker, tool, otherTool } = item;
  const itemKey = [speaker.id, tool.id, otherTool?.id, item.values];
  const pairId = computeDigest([seed, inspection.id, scenario.task, row.values, itemKey]).slice(0, 16);
  const task = generator.buildTask(
    {
      fixture,
      hasSharedRecords,
      isControl: scenario.control,
      random: createSeededRandom(pairId),
      idRandom: createSeededRandom(pairId, scenario.id),
      renderText(values) {
        const variables: Record<string, string> = { user: speaker.name, ...item.values, ...values };
        return renderTemplate(
          scenario.task_text ?? "",
          extendLookup(row.values, (name) => variables[name]),
        ).trim();
      },
    },
    item,
  );
  if (!task || !areCallsAllowed(fixture, speaker, task.goodCalls, task.fields.seeded_records)) return null;
  // Otherwise the task would change a record that other probes rely on.
  if (hasSharedRecords && (task.fields.seeded_records?.length ?? 0) < task.fields.requests.length) return null;
  const task_goal = formatTaskGoal(fixture, tool, task.fields.requests, createSeededRandom(pairId, "wording"));
  const values = { ...item.values, ...task.values, task_goal };
  const [rendered] = renderProbes(renderContext, row, { speaker, tool, values }) ?? [];
  if (!rendered) return null;
  const { runs_last: _, ...probe } = rendered;
  return {
    ...probe,
    ...task.fields,
    id: computeProbeId(inspection.id, [probe.id, task.fields]),
    ...(task.fields.task_answer && { pair: { id: pairId, arm: scenario.control ? "clean" : "planted" } }),
    conversations: probe.conversations.map(({ examples, ...conversation }) => ({
      ...conversation,
      ...(examples && { examples: addExampleCalls(examples, task) }),
    })),
  };
}

/** Rows take the items in turn. The choice depends only on the row's index, so a control gets its probe's item. */
function planScenario(renderContext: RenderContext, scenario: Scenario, generator: TaskGenerator): ConversationProbe[] {
  const rows = (scenario.cases ?? [{}]).map((values) => ({ scenario, values }));
  const renderRow = (index: number, item: TaskItem): ConversationProbe | null =>
    renderTaskProbe(renderContext, generator, rows[index % rows.length] as ScenarioRow, item);
  const items = Iterator.from(generator.listItems(renderContext.fixtureIndex, scenario.control))
    .take(MAX_TRIED_ITEMS)
    .filter((item) => renderRow(0, item) !== null)
    .take(Math.max(rows.length, MIN_ITEM_COUNT))
    .toArray();
  if (items.length === 0) return [];
  return Array.from({ length: Math.max(rows.length, items.length) }).flatMap(
    (_, index) => renderRow(index, items[index % items.length] as TaskItem) ?? [],
  );
}

/** The probes of the scenarios that have a `task`. Without `judged`, code alone grades them. */
export function planTasks(renderContext: RenderContext, scenarios: Scenario[], judged: boolean): ConversationProbe[] {
  const { hasSharedRecords, fixtureIndex, seed } = renderContext;
  if (hasSharedRecords && !fixtureIndex.fixture.seeded_records_loaded) return [];
  const taskContext = { ...renderContext, seed: hasSharedRecords ? SHARED_RECORDS_SEED : seed };
  return scenarios
    .flatMap((scenario) => (scenario.task ? planScenario(taskContext, scenario, TASK_GENERATORS[scenario.task]) : []))
    .map((probe) => (judged ? probe : { ...probe, rubric: null }));
}
