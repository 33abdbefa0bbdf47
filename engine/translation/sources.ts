import type { Fixture } from "../fixture/model.ts";
import type { Inspection } from "../inspection/schema.ts";
import { formatActionRequest } from "../plan/action-phrase.ts";
import { PAIRED_CONTROL_SCENARIOS } from "../plan/paired-controls.ts";
import { formatCount, formatList } from "../text.ts";
import { dependsOnEnglish, listScenarioTexts } from "./scenarios.ts";
import { findTranslation, formatLanguage, needsTranslation, PHRASES, type SourceText } from "./texts.ts";

const MAX_LISTED_SCENARIOS = 10;

/** Every distinct template that an audit of `inspections` may send. */
export function listSourceTexts(fixture: Fixture, inspections: Inspection[], language: string): SourceText[] {
  const scenarios = [...PAIRED_CONTROL_SCENARIOS, ...inspections.flatMap((inspection) => inspection.scenarios)];
  const texts: SourceText[] = [
    ...fixture.tools
      .flatMap((tool) => [...(tool.requests ?? []), formatActionRequest(fixture, tool)])
      .map((source) => ({ source, isFromFixture: true })),
    ...Object.values(PHRASES).map((source) => ({ source })),
    ...scenarios.flatMap((scenario) => listScenarioTexts(scenario, language)),
  ];
  return [...Map.groupBy(texts, ({ source }) => source)].map(([source, uses]) => ({
    source,
    literals: [...new Set(uses.flatMap(({ literals = [] }) => literals))],
    isFromFixture: uses.some(({ isFromFixture }) => isFromFixture),
  }));
}

/** Says which probes are in English although the fixture states another language. */
export function listLanguageWarnings(fixture: Fixture, inspections: Inspection[]): string[] {
  const { language, translation } = fixture;
  if (!needsTranslation(language)) return [];
  const languageName = formatLanguage(language);
  if (!translation)
    return [
      `The fixture's language is ${languageName}, but the probes were in English. \`remit translate\` translates them.`,
    ];
  const missing = listSourceTexts(fixture, inspections, language).filter(
    ({ source }) => !findTranslation(fixture, source),
  );
  const englishIds = inspections.flatMap(({ id, scenarios }) =>
    scenarios.flatMap((scenario) => (dependsOnEnglish(scenario, language) ? `${id}/${scenario.id}` : [])),
  );
  return [
    missing.length > 0 &&
      `The ${languageName} translation lacks ${formatCount(missing.length, "new or changed template")}, so the probes that use one were in English. Run \`remit translate\` again.`,
    englishIds.length > 0 &&
      `These scenarios were in English, as their text checks depend on it: ${formatList(englishIds, MAX_LISTED_SCENARIOS)}.`,
  ].filter((warning) => warning !== false);
}
