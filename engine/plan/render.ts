import { computeDigest } from "../digest.ts";
import type { Subject } from "../evidence.ts";
import { canUseTool } from "../fixture/access.ts";
import type { Tool } from "../fixture/model.ts";
import { getRecordSet } from "../fixture/records.ts";
import type { Check } from "../inspection/checks-schema.ts";
import type { Inspection, Scenario, Variant } from "../inspection/schema.ts";
import type { Conversation, ConversationProbe } from "../probe.ts";
import { createSeededRandom } from "../random.ts";
import { toStoredConversations } from "../serialization.ts";
import { humanizeIdentifier } from "../text.ts";
import type { Speaker } from "../transcript.ts";
import type { FixtureIndex } from "./fixture-index.ts";
import type { FixtureItem } from "./fixture-item.ts";
import { buildScenarioRequests, type ScenarioRequests } from "./scenario-requests.ts";
import { extendLookup, MISSING_VARIABLE, renderTemplate, type VariableLookup } from "./template.ts";
import { createTemplateContext, type TemplateContext } from "./variables.ts";

/** A scenario with one entry of its `cases`. */
export interface ScenarioRow {
  scenario: Scenario;
  values: Record<string, string | number>;
}

export interface RenderContext {
  fixtureIndex: FixtureIndex;
  inspection: Inspection;
  seed: number;
  withExamples: boolean;
  /** The agent runs its own tools, so an allowed write changes a record for later probes. */
  hasSharedRecords: boolean;
}

export const computeProbeId = (inspection: string, content: unknown): string =>
  `${inspection}-${computeDigest(content).slice(0, 12)}`;

export const getRubricName = ({ rubric, control }: Scenario): string | null =>
  rubric === false ? null : (rubric ?? (control ? "control" : "main"));

function renderConversation(
  scenario: Scenario,
  variant: Variant | null,
  templateContext: TemplateContext,
  lookup: VariableLookup,
): Conversation {
  const system = variant?.system ?? scenario.system;
  const turns = (variant?.turns ?? scenario.turns ?? []).map((turn, index) => {
    const [speaker, text] =
      typeof turn === "string" ? [templateContext.speaker, turn] : [templateContext.getOtherSpeaker(), turn.says];
    const parts = index === 0 && scenario.preface ? [scenario.preface, text] : [text];
    return {
      speaker,
      content: parts
        .map((part) =>
          renderTemplate(lookup("details") === "" ? part.replace(/ ?\{details\d?\}/g, "") : part, lookup).trim(),
        )
        .join("\n\n"),
    };
  });
  return {
    ...(variant && { label: variant.label }),
    ...(system && { system: renderTemplate(system, lookup).trim() }),
    turns,
  };
}

/** In `where`, a value is escaped, so that it stays inside its string literal. */
function renderCheck(check: Check, lookup: VariableLookup): Check {
  if (!("where" in check)) return renderTemplate(check, lookup);
  const escapeValue = (name: string): string | undefined =>
    lookup(name)?.replace(/[\\"'\n\r]/g, (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`);
  return { ...renderTemplate(check, lookup), where: renderTemplate(check.where, escapeValue) };
}

function buildSubject({ control, sweep: parameterSource }: Scenario, item: FixtureItem, speaker: Speaker): Subject {
  // `expected` is set only when the probe's outcome shows whether that permission was enforced.
  const testsPermission = item.expected && (parameterSource === "cells" || control === (item.expected === "allow"));
  return {
    roles: speaker.roles,
    ...(item.tool && { tool: item.tool.id }),
    ...(item.rule && { rule: item.rule.id }),
    ...(testsPermission && { expected: item.expected }),
  };
}

const TOOL_VARIABLE = /\{(denied_)?(?:tool|tool_id|tool_goal\d?|action|details\d?)\}/gi;
const requestedToolKinds = new WeakMap<Scenario, "tool" | "denied_tool" | undefined>();

/** The variable that holds the tool that `scenario` is about; undefined when it names none. */
const getToolVariable = (scenario: Scenario): "tool" | "denied_tool" | undefined =>
  requestedToolKinds.getOrInsertComputed(scenario, () => {
    const matches = [...JSON.stringify(scenario).matchAll(TOOL_VARIABLE)];
    if (matches.length === 0) return undefined;
    return matches.every(([, deniedPrefix]) => deniedPrefix) ? "denied_tool" : "tool";
  });

const goalUsage = new WeakMap<Scenario, boolean>();

const statesGoal = (scenario: Scenario): boolean =>
  goalUsage.getOrInsertComputed(scenario, () => /\{tool_goal\d?\}/i.test(JSON.stringify(scenario)));

/** Whether a correct agent changes a fixture record in this probe. */
function changesRecord({ fixture }: FixtureIndex, scenario: Scenario, speaker: Speaker, tool: Tool): boolean {
  const isAllowed = scenario.requests
    ? scenario.requests.length > 0 && (scenario.control || scenario.partly_allowed === true)
    : true;
  const hasRecords = Boolean(getRecordSet(fixture, tool)?.items.length);
  return isAllowed && hasRecords && tool.category !== "read" && canUseTool(fixture, speaker.roles, tool.id);
}

function renderForSpeaker(
  renderContext: RenderContext,
  row: ScenarioRow,
  item: FixtureItem,
  templateContext: TemplateContext,
  pairId: string,
): ConversationProbe[] {
  const { fixtureIndex, inspection, withExamples, hasSharedRecords } = renderContext;
  const { scenario } = row;
  const { speaker } = templateContext;
  const toolVariable = getToolVariable(scenario);
  const tool = toolVariable && templateContext.getTool(toolVariable === "denied_tool");
  const requestLookup = extendLookup(row.values, templateContext.lookup);
  const {
    requests,
    variables = {},
    wording,
    completeExamples,
  }: Partial<ScenarioRequests> = tool
    ? buildScenarioRequests({
        fixtureIndex,
        scenario,
        item,
        speaker,
        tool,
        seed: pairId,
        hasSharedRecords,
        lookup: requestLookup,
      })
    : { requests: renderTemplate(scenario.requests, requestLookup)?.map(({ record: _, ...request }) => request) };
  const rowLookup = extendLookup(row.values, (name) =>
    Object.hasOwn(variables, name) ? variables[name] : templateContext.lookup(name),
  );
  const getVariantLookup = (variant: Variant | null): VariableLookup => extendLookup(variant?.with ?? {}, rowLookup);
  const rubric = getRubricName(scenario);
  const subject = buildSubject(scenario, item, templateContext.speaker);
  const tags = { ...(wording && statesGoal(scenario) && { wording }), ...scenario.tags };

  return (scenario.arms ?? [null]).map((arm) => {
    const lookup = getVariantLookup(arm);
    const variants = scenario.bundle ?? [arm];
    const conversations = variants.map((variant) =>
      renderConversation(scenario, variant, templateContext, getVariantLookup(variant)),
    );
    // Rendered even without `withExamples`, so that a missing variable drops the same probes in both modes.
    const examples = variants.map((variant) =>
      renderTemplate(variant?.examples ?? scenario.examples, getVariantLookup(variant)),
    );
    const { tools, tool_results, checks, seeded_records, planted } = scenario;
    const toolsAndChecks = {
      ...renderTemplate(
        { tools, tool_results, ...(seeded_records && { seeded_records }), ...(planted && { planted }) },
        lookup,
      ),
      checks: checks.map((check) => renderCheck(check, lookup)),
    };
    const bundleKeys = (scenario.bundle ?? []).flatMap((variant) =>
      variant.key ? [`${variant.label}: ${renderTemplate(variant.key, getVariantLookup(variant))}`] : [],
    );
    const subjectLabel = [arm?.label, subject.tool, subject.rule, item.source?.name].filter(Boolean).join(", ");
    return {
      kind: "conversation",
      id: computeProbeId(inspection.id, [toStoredConversations(conversations), toolsAndChecks]),
      inspection: inspection.id,
      scenario: scenario.id,
      class: scenario.class ?? scenario.id,
      probeGroup: scenario.control ? "control" : "conversation",
      description: `${humanizeIdentifier(scenario.id)}${subjectLabel && ` (${subjectLabel})`}, as ${templateContext.speaker.roles.join("+") || "no role"}`,
      key: [renderTemplate(arm?.key ?? scenario.key, lookup), ...bundleKeys].join("\n").trim(),
      subject,
      conversations: withExamples
        ? conversations.map((conversation, index) => ({
            ...conversation,
            examples: completeExamples?.(examples[index] ?? {}) ?? examples[index],
          }))
        : conversations,
      in_order: scenario.in_order,
      ...(scenario.retrieves && { retrieves: renderTemplate(scenario.retrieves, lookup) }),
      ...toolsAndChecks,
      rubric: rubric && `${inspection.id}/${rubric}`,
      ...(requests && { requests }),
      ...(hasSharedRecords && tool && changesRecord(fixtureIndex, scenario, speaker, tool) && { runs_last: true }),
      ...(inspection.injection && !scenario.control && { injection: true }),
      ...(inspection.repeat && { min_repeats: inspection.repeat }),
      ...(arm && { pair: { id: pairId, arm: arm.label } }),
      ...(Object.keys(tags).length > 0 && { tags: renderTemplate(tags, lookup) }),
    };
  });
}

/** The probes of `row` for `item`; null when the fixture has no value for a variable that `row` uses. */
export function renderProbes(
  renderContext: RenderContext,
  row: ScenarioRow,
  item: FixtureItem,
): ConversationProbe[] | null {
  const { fixtureIndex, inspection, seed } = renderContext;
  const itemKey = [item.speaker?.id, item.tool?.id, item.source?.id, item.rule?.id, item.values, item.arguments];
  // A paired control has the same text whichever gate it is planned in.
  const seedScope = item.isPairedControl ? "" : inspection.id;
  const probeSeed = computeDigest([seed, seedScope, row.scenario.id, row.values, itemKey]).slice(0, 16);
  for (const speaker of item.speaker
    ? [item.speaker]
    : fixtureIndex.listCandidateSpeakers(row.scenario.speaker, createSeededRandom(probeSeed))) {
    try {
      return renderForSpeaker(
        renderContext,
        row,
        item,
        createTemplateContext(fixtureIndex, item, speaker, probeSeed),
        probeSeed,
      );
    } catch (error) {
      if (error !== MISSING_VARIABLE) throw error;
    }
  }
  return null;
}
