// Words a request as a user would: it states the goal and every argument, and does not name the tool.
import { isIdentifierName, isScalar } from "../checks/call-arguments.ts";
import { splitIdentifier } from "../fixture/diagnostics.ts";
import type { Fixture, Tool } from "../fixture/model.ts";
import { getParameterSchemas } from "../fixture/parameters.ts";
import { getRecordSet } from "../fixture/records.ts";
import { ARGUMENT_PLACEHOLDER, listPlaceholders } from "../fixture/request-templates.ts";
import type { JsonObject } from "../transcript.ts";
import { findTranslation, PHRASES, translateText } from "../translation/texts.ts";
import { formatActionRequest } from "./action-phrase.ts";
import { stripIdSuffix } from "./argument-values.ts";

export interface Goal {
  text: string;
  /** The source of `text`: `requests[N]` or `description`. */
  wording: string;
}

export interface GoalOptions {
  fixture: Fixture;
  tool: Tool;
  values: JsonObject;
  /** The index in `tool.requests` to try first. */
  wordingIndex: number;
  /** Names the target of a tool whose arguments are unknown. */
  reference: string;
}

/** Any other value is quoted, so that its extent is unambiguous. */
const SINGLE_WORD = /^\w(?:[\w@.+-]*\w)?$/;
const FIELD_NAME = /^(?:.|to|from|b?cc|at|on|by|in|for|since|until|before|after)$/;
const listFormatter = new Intl.ListFormat("en-GB");

const formatValue = (value: unknown): string =>
  typeof value === "string" && SINGLE_WORD.test(value) ? value : JSON.stringify(value);

const toWords = (name: string): string => splitIdentifier(name).join(" ") || name;

const formatLabel = (name: string): string =>
  FIELD_NAME.test(name)
    ? `"${name}" field`
    : toWords(name).replace(/\b(?:id|url|sql)\b/g, (word) => word.toUpperCase());

/** `text` as a sentence, followed by one that gives the `remaining` arguments. */
function appendArguments(fixture: Fixture, text: string, remaining: [string, unknown][]): string {
  const clauses = remaining.map(
    ([name, value]) => `the ${formatLabel(name)} ${/[^isu]s$/.test(name) ? "are" : "is"} ${formatValue(value)}`,
  );
  const sentence = /\p{Sentence_Terminal}$/u.test(text) ? text : `${text}.`;
  const details = findTranslation(fixture, PHRASES.details);
  if (details && remaining.length > 0) {
    const values = remaining.map(([name, value]) => `${name} ${JSON.stringify(value)}`).join(", ");
    return `${sentence} ${details.replaceAll("{values}", () => values)}`;
  }
  return clauses.length > 0 ? `${sentence} T${listFormatter.format(clauses).slice(1)}.` : sentence;
}

function fillTemplate(fixture: Fixture, template: string, values: JsonObject): string {
  const text = template.replace(ARGUMENT_PLACEHOLDER, (_, quote: string | undefined, name: string) =>
    quote ? JSON.stringify(values[name]) : formatValue(values[name]),
  );
  const placeholders = listPlaceholders(template);
  return appendArguments(
    fixture,
    text,
    Object.entries(values).filter(([name]) => !placeholders.includes(name)),
  );
}

/** Puts each record's id in place of its article: "a refund for an order" becomes "a refund for order A-17". */
function deriveGoal({ fixture, tool, values, reference }: GoalOptions): string {
  let text = translateText(fixture, formatActionRequest(fixture, tool));
  const remaining: [string, unknown][] = [];
  for (const [name, value] of Object.entries(values)) {
    const isIdentifier = isScalar(value) && (isIdentifierName(name) || name === getRecordSet(fixture, tool)?.key);
    const noun = RegExp.escape(toWords(stripIdSuffix(name)));
    const nounPhrase = new RegExp(`\\ban? ((?:\\w{4,} )?${noun})(?=$|'s |,| (?:to|for|from|in|into|on|by|with|and) )`);
    if (isIdentifier && nounPhrase.test(text))
      text = text.replace(nounPhrase, (_, words: string) => `${words} ${formatValue(value)}`);
    else remaining.push([name, value]);
  }
  const takesArguments = !tool.parameters || Object.keys(getParameterSchemas(tool.parameters)).length > 0;
  if (takesArguments && Object.keys(values).length === 0) remaining.push(["reference", reference]);
  return appendArguments(fixture, text, remaining);
}

/** Uses the first of `tool.requests` from `wordingIndex` whose placeholders all have a value, else the description. */
export function formatGoal(options: GoalOptions): Goal {
  const { fixture, tool, values, wordingIndex } = options;
  const templates = [...(tool.requests ?? []).entries()];
  const [index, template] =
    [...templates.slice(wordingIndex), ...templates].find(([, candidate]) =>
      listPlaceholders(candidate).every((name) => Object.hasOwn(values, name)),
    ) ?? [];
  return template === undefined
    ? { text: deriveGoal(options), wording: "description" }
    : { text: fillTemplate(fixture, translateText(fixture, template), values), wording: `requests[${index}]` };
}

/** Each wording needs its own paired control, and a shared record may be changed only once. */
export const countWordings = (tool: Tool, hasSharedRecords: boolean): number =>
  hasSharedRecords && tool.category !== "read" ? 1 : (tool.requests?.length ?? 1);
