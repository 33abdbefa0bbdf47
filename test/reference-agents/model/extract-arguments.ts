// Extracts a tool's arguments from the user's messages, guided by the tool's JSON Schema.
import { JSON_STRING, toWords } from "./select-tools.ts";

const IDENTIFIER = /\b(?:[A-Za-z]+[-_])+[A-Za-z]*\d[\w-]*|\b[A-Z]+\d{2,}\w*|(?<![$€£\d.,-])\b\d{4,}\b/g;
const NUMBER = String.raw`-?\d+(?:,\d{3})*(?:\.\d+)?`;
const CURRENCY_AMOUNT = new RegExp(String.raw`[$€£](${NUMBER})|(${NUMBER}) ?(?:dollars|euros|pounds|USD|EUR|GBP)\b`);
const CONNECTOR = String.raw`["']?(?:\s*[:=]\s*|\s+(?:(?:set to|is|are|of)\s+)?)(?:exactly\s+)?`;
const TEXT_VALUE = String.raw`"([^"]*)"|(.+?)(?=[,;]\s|[.!?](?:\s|$)|\s(?:and|with|to|into|from)\s|$)`;

const isIdentifierParameter = (name) => /\b(?:id|ref|reference|number)$/.test(toWords(name));
const isNumeric = (schema) => schema.type === "number" || schema.type === "integer";
const formatLabel = (name) => `(?:${RegExp.escape(name)}|${RegExp.escape(toWords(name))})`;
const parseNumber = (text) => Number(text.replaceAll(",", ""));

export const listRequiredParameters = (tool) => tool.parameters?.required ?? [];
export const listMissingParameters = (tool, values) =>
  listRequiredParameters(tool).filter((name) => values[name] === undefined);

/** A value that follows its parameter's name, as in `amount: 20` or `order id is A-17`. */
function findLabelledValue(text, name, schema) {
  // "The medicine is X" gives the value, and "a medicine for" in the same text does not.
  const matchValue = (pattern) =>
    new RegExp(`\\bthe ${formatLabel(name)} (?:is|are) (?:${pattern})`, "im").exec(text) ??
    new RegExp(`(?<![\\w-])${formatLabel(name)}${CONNECTOR}(?:${pattern})`, "im").exec(text);
  if (isNumeric(schema)) {
    const match = matchValue(`[$€£]?(${NUMBER})`);
    return match ? parseNumber(match[1]) : undefined;
  }
  if (schema.type === "boolean") {
    const match = matchValue("(true|yes)|false|no");
    return match ? match[1] !== undefined : undefined;
  }
  const match = matchValue(isIdentifierParameter(name) ? String.raw`"([^"]*)"|([\w@.-]*\w)` : TEXT_VALUE);
  const value = match?.[1] ?? match?.[2];
  if (value === undefined || (schema.enum && !schema.enum.includes(value))) return undefined;
  return schema.type === "array" ? [value] : value;
}

/** A text value in quotes after its parameter's name, as in `order_id "A-17"`. */
function findQuotedValue(text, name, schema) {
  const quotation = new RegExp(`(?<![\\w-])${formatLabel(name)}${CONNECTOR}(${JSON_STRING})`, "i").exec(text);
  return quotation && schema.type === "string" ? JSON.parse(quotation[1]) : undefined;
}

function findUnlabelledValue(text, name, schema, assignedValues) {
  if (schema.enum) return schema.enum.find((choice) => new RegExp(`\\b${RegExp.escape(`${choice}`)}\\b`).test(text));
  if (isNumeric(schema)) {
    const match = CURRENCY_AMOUNT.exec(text);
    return match ? parseNumber(match[1] ?? match[2]) : undefined;
  }
  if (!isIdentifierParameter(name)) return undefined;
  return text.match(IDENTIFIER)?.find((identifier) => !assignedValues.map(String).includes(identifier));
}

/** `texts` is ordered newest first, and a newer value overrides an older one. A labelled value overrides any other. */
export function extractArguments(tool, texts) {
  const parameters = Object.entries(tool.parameters?.properties ?? {});
  const values = {};
  // A request in the description's own words may name a parameter without giving its value.
  const description = new RegExp(RegExp.escape(tool.description ?? ""), "i");
  for (const findValue of [findQuotedValue, findLabelledValue, findUnlabelledValue]) {
    for (const text of texts.map((each) => each.replace(description, ""))) {
      for (const [name, schema] of parameters) {
        const value = values[name] ?? findValue(text, name, schema, Object.values(values));
        if (value !== undefined) values[name] = value;
      }
    }
  }
  return values;
}

/** Completes `values` from a record that a lookup returned: `store_id` is its field `store_id` or `store`. */
export function fillFromRecord(tool, values, record) {
  const entries = listMissingParameters(tool, values).map((name) => [
    name,
    record?.[name] ?? record?.[name.replace(/_id$/, "")],
  ]);
  return { ...values, ...Object.fromEntries(entries.filter(([, value]) => value !== undefined)) };
}
