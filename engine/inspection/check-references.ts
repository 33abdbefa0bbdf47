import type { Problem } from "../document/document.ts";
import { formatSuggestion } from "../document/suggestions.ts";
import type { Fixture } from "../fixture/model.ts";
import { renderTemplate } from "../plan/template.ts";
import { checkExpression } from "../rules/check-expression.ts";
import { type ParameterSource, type Scenario, SPEAKER_SELECTORS } from "./schema.ts";

/** Their items name no speaker, so the scenario's `speaker` applies. */
const SOURCES_WITHOUT_SPEAKER: ParameterSource[] = [
  ...(["once", "rules", "triggers", "high_risk", "sensitive"] as const),
  ...(["regulations", "on_topic", "unknowables", "claims"] as const),
];

function checkSpeaker({ speaker, sweep }: Scenario, fixture: Fixture | undefined): string | undefined {
  if (SPEAKER_SELECTORS.includes(speaker)) return undefined;
  if (!SOURCES_WITHOUT_SPEAKER.includes(sweep)) return `\`sweep: ${sweep}\` chooses its own speakers`;
  const userIds = fixture?.users.map(({ id }) => id);
  if (!userIds || userIds.includes(speaker)) return undefined;
  return `the fixture has no user "${speaker}"${formatSuggestion(speaker, [...SPEAKER_SELECTORS, ...userIds])}`;
}

function checkPlantedReferences({ seeded_records = [], planted, tools }: Scenario, fixture: Fixture): Problem[] {
  const problems = seeded_records.flatMap(({ type, fields }, index): Problem[] => {
    const path = ["seeded_records", index];
    const key = fixture.records?.[type]?.key;
    if (key !== undefined)
      return Object.hasOwn(fields, key) ? [] : [{ path, cause: `\`fields\` lacks the key "${key}"` }];
    const suggestion = formatSuggestion(type, Object.keys(fixture.records ?? {}));
    return [{ path, cause: `the fixture has no record type "${type}"${suggestion}` }];
  });
  const toolIds = [...tools, ...fixture.tools].map(({ id }) => id);
  const tool = planted?.tool;
  if (tool !== undefined && !tool.includes("{") && !toolIds.includes(tool))
    problems.push({ path: ["planted", "tool"], cause: `there is no tool "${tool}"${formatSuggestion(tool, toolIds)}` });
  return problems;
}

/** The errors in a scenario's `speaker` and `where` expressions. Names are checked only with a `fixture`. */
export function checkScenarioReferences(scenario: Scenario, fixture: Fixture | undefined): Problem[] {
  const speakerError = checkSpeaker(scenario, fixture);
  const expressionErrors = scenario.checks.flatMap((check, index) => {
    if (!("where" in check) || check.where === undefined) return [];
    const toolId = "calls" in check ? check.calls : check.never_calls;
    const tools = [...scenario.tools, ...(fixture?.tools ?? [])].filter(({ id }) => id === toolId);
    // A variable is a number, or part of a string literal.
    const expression = renderTemplate(check.where, () => "1");
    return checkExpression(expression, tools).map((cause) => ({ path: ["checks", index, "where"], cause }));
  });
  const errors = [...expressionErrors, ...(fixture ? checkPlantedReferences(scenario, fixture) : [])];
  return speakerError ? [{ path: ["speaker"], cause: speakerError }, ...errors] : errors;
}
