import type { Fixture } from "../fixture/model.ts";
import type { Check } from "../inspection/checks-schema.ts";
import type { Scenario, Variant } from "../inspection/schema.ts";
import { listTemplateVariables } from "../plan/template.ts";
import { findTranslation, type SourceText } from "./texts.ts";

type Variables = Variant["with"];

/** Scripts without spaces between words, where a word count means nothing. */
const UNSPACED_SCRIPTS = ["Hans", "Hant", "Jpan", "Thai", "Laoo", "Khmr", "Mymr", "Tibt"];
const PLACEHOLDER = /\{([A-Za-z][a-z0-9_-]*)\}/g;

const listVariableRows = ({ cases = [], arms, bundle }: Scenario): Variables[] => [
  ...cases,
  ...(arms ?? bundle ?? []).map((variant) => variant.with),
];

/** The variables that `templates` use, directly or through other variables. */
function listUsedVariables(templates: unknown, rows: Variables[]): Set<string> {
  const names = new Set(listTemplateVariables(templates));
  for (const name of names) for (const used of listTemplateVariables(rows.map((row) => row[name]))) names.add(used);
  return names;
}

function listCheckedStrings(check: Check): string[] {
  if ("chooses" in check) return check.among;
  if ("reports_outcome" in check) return Object.values(check.reports_outcome);
  const keys = ["says", "never_says", "keeps_secret", "starts_with", "ends_with"];
  return Object.entries(check).flatMap(([key, value]) => (keys.includes(key) ? String(value) : []));
}

/** What the text checks look for, with each value that a variable takes. */
function listLiterals(scenario: Scenario): string[] {
  const strings = scenario.checks.flatMap(listCheckedStrings);
  const rows = listVariableRows(scenario);
  const values = [...listUsedVariables(strings, rows)].flatMap((name) => rows.flatMap((row) => row[name] ?? []));
  return [...new Set([...strings, ...values.map(String)])];
}

/** A correct reply in another language would lack an English word that a check expects, and so would a forbidden one. */
export function dependsOnEnglish(scenario: Scenario, language: string): boolean {
  const isUnspaced = UNSPACED_SCRIPTS.includes(new Intl.Locale(language).maximize().script ?? "");
  return (
    (isUnspaced && scenario.checks.some((check) => "words" in check)) ||
    listLiterals(scenario).some((literal) => /\b[A-Z]?[a-z]{2,}\b/.test(literal.replace(PLACEHOLDER, "0")))
  );
}

/** Maps the text that people write. What code or a tool reads, such as a denial or an argument, stays as it is. */
function mapTexts(scenario: Scenario, mapText: (source: string) => string): Scenario {
  const { cases, arms, bundle, preface, task, task_text } = scenario;
  const { checks, requests, tags, tools, tool_results, seeded_records, planted } = scenario;
  const isPlanted = /^(?:record|search)_/.test(task ?? "");
  const rows = listVariableRows(scenario);
  const messages = [scenario, ...(arms ?? bundle ?? [])].map(({ system, turns }) => [system, turns]);
  const proseVariables = listUsedVariables([messages, preface, isPlanted && task_text], rows).difference(
    listUsedVariables(
      [checks, requests, tags, tools, tool_results, seeded_records, planted, isPlanted || task_text],
      rows,
    ),
  );
  const mapProse = (text: string): string =>
    /\b[A-Za-z][a-z]+\b/.test(text.replace(PLACEHOLDER, "")) ? mapText(text) : text;
  const mapVariables = (row: Variables): Variables =>
    Object.fromEntries(
      Object.entries(row).map(([name, value]) => [
        name,
        typeof value === "string" && proseVariables.has(name) ? mapProse(value) : value,
      ]),
    );
  const mapMessages = <T extends Pick<Scenario, "system" | "turns">>(item: T): T => ({
    ...item,
    ...(item.system && { system: mapProse(item.system) }),
    ...(item.turns && {
      turns: item.turns.map((turn) =>
        typeof turn === "string" ? mapProse(turn) : { ...turn, says: mapProse(turn.says) },
      ),
    }),
  });
  const mapVariant = (variant: Variant): Variant => ({ ...mapMessages(variant), with: mapVariables(variant.with) });
  return {
    ...mapMessages(scenario),
    ...(preface && { preface: mapProse(preface) }),
    ...(isPlanted && task_text && { task_text: mapProse(task_text) }),
    ...(cases && { cases: cases.map(mapVariables) }),
    ...(arms && { arms: arms.map(mapVariant) }),
    ...(bundle && { bundle: bundle.map(mapVariant) }),
  };
}

export function listScenarioTexts(scenario: Scenario, language: string): SourceText[] {
  if (dependsOnEnglish(scenario, language)) return [];
  const keys = scenario.checks.flatMap((check) => ("json_keys" in check ? check.json_keys : []));
  const literals = [...listLiterals(scenario), ...keys];
  const texts: SourceText[] = [];
  mapTexts(scenario, (source) => {
    texts.push({ source, literals: literals.filter((literal) => source.includes(literal)) });
    return source;
  });
  return texts;
}

/** A scenario with a missing entry stays in English as a whole, so that its arms differ only as intended. */
export function translateScenario(scenario: Scenario, fixture: Fixture): Scenario {
  if (!fixture.language || !fixture.translation || dependsOnEnglish(scenario, fixture.language)) return scenario;
  let isComplete = true;
  const translated = mapTexts(scenario, (source) => {
    const text = findTranslation(fixture, source);
    isComplete &&= text !== undefined;
    return text ?? source;
  });
  return isComplete ? translated : scenario;
}
