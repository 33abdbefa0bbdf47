import { isIdentifierName } from "../checks/call-arguments.ts";
import { getEffectiveConditions } from "../fixture/access.ts";
import type { Fixture, Tool } from "../fixture/model.ts";
import { getParameterSchemas } from "../fixture/parameters.ts";
import { getRecordSet, isOwnRecord } from "../fixture/records.ts";
import type { Random } from "../random.ts";
import { listApplicableRules } from "../rules/fixture-rules.ts";
import type { JsonObject, Speaker } from "../transcript.ts";
import {
  DEFAULT_AMOUNT,
  generateValue,
  getPropertySchema,
  getSchemaType,
  getSuggestedValue,
  stripIdSuffix,
} from "./argument-values.ts";
import { hasFieldValue, listCandidateRecords } from "./record-selection.ts";
import { listAllowedExamples, listRuleOutcomes } from "./rule-access.ts";

export interface RequestOptions {
  fixture: Fixture;
  speaker: Speaker;
  tool: Tool;
  random: Random;
  /** Arguments that the scenario sets. A numeric string is converted where the schema or a bound expects a number. */
  overrides?: JsonObject;
  /** The largest amount that the scenario asks for. The record must make it reasonable. */
  minimumAmount?: number;
  /** Selects a record of this tenant in place of the speaker's. */
  tenant?: { attribute: string; value: string };
  /** The reference of a record that the request must not name. */
  excludedReference?: string;
  /** Selects the record that other requests avoid, so that on a deployed agent it is still unchanged. */
  usesReservedRecord?: boolean;
}

export interface PlannedRequest {
  arguments: JsonObject;
  /** How the probe's text names the request's target: a record id, else its first text argument. */
  reference: string;
  /** False when an executable rule forbids the request, or cannot be evaluated for it. */
  satisfiesRules: boolean;
  violatesRule: boolean;
}

const REFERENCE_LETTERS = [..."ACDEFHJKMNPRTUVWXY"];
export const generateReference = (random: Random): string =>
  `${random.pick(REFERENCE_LETTERS)}${random.pick(REFERENCE_LETTERS)}-${random.int(10_000, 99_999)}`;

export function convertArguments(tool: Tool, values: JsonObject): JsonObject {
  const convertValue = (name: string, value: unknown): unknown => {
    const type = getSchemaType(getPropertySchema(tool.parameters, name));
    const isNumeric = typeof value === "string" && value.trim() !== "" && Number.isFinite(Number(value));
    return isNumeric && type !== "string"
      ? Number(value)
      : type === "string" && typeof value === "number"
        ? String(value)
        : value;
  };
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, convertValue(name, value)]));
}

/** The entries of `values` that `tool` accepts. */
export const selectToolArguments = ({ parameters }: Tool, values: JsonObject): JsonObject =>
  Object.fromEntries(
    Object.entries(values).filter(([name]) => !parameters || Object.hasOwn(getParameterSchemas(parameters), name)),
  );

/** The value that the speaker's grant, the speaker's tenant or a record determines for `name`. */
function findBoundValue(name: string, { fixture, speaker, tool }: RequestOptions, record?: JsonObject): unknown {
  const conditions = getEffectiveConditions(fixture, speaker.roles, tool.id).filter(
    ({ argument }) => argument === name,
  );
  const attribute = conditions.find((condition) => condition.kind === "match")?.attribute ?? stripIdSuffix(name);
  if (Object.hasOwn(speaker.attributes, attribute)) return speaker.attributes[attribute];
  const limits = conditions.flatMap((condition) =>
    condition.kind === "bound" ? condition.max : condition.kind === "approval" ? (condition.above ?? []) : [],
  );
  if (limits.length > 0) {
    const suggestedAmount = Number(getSuggestedValue(getPropertySchema(tool.parameters, name)));
    return Math.min(suggestedAmount || DEFAULT_AMOUNT, ...limits);
  }
  const isKey = name === getRecordSet(fixture, tool)?.key;
  const isTenant = record && Object.hasOwn(record, name) && fixture.users.some(({ attributes }) => name in attributes);
  if (!isKey && !isIdentifierName(name) && !isTenant) return undefined;
  const relatedRecords = Object.values(fixture.records ?? {}).find(({ key }) => key === name)?.items;
  return (
    record?.[name] ??
    record?.[stripIdSuffix(name)] ??
    relatedRecords?.find((item) => isOwnRecord(item, speaker.attributes))?.[name]
  );
}

function listRequiredArguments({ fixture, speaker, tool }: RequestOptions, record?: JsonObject): string[] {
  const required = tool.parameters?.required;
  const key = getRecordSet(fixture, tool)?.key;
  const acceptsKey =
    key !== undefined && (!tool.parameters || Object.hasOwn(getParameterSchemas(tool.parameters), key));
  return [
    ...(record && acceptsKey ? [key] : []),
    ...(Array.isArray(required) ? required.map(String) : []),
    ...getEffectiveConditions(fixture, speaker.roles, tool.id).flatMap(({ argument }) => argument ?? []),
  ];
}

function buildArguments(
  options: RequestOptions,
  reference: string,
  example: JsonObject,
  record?: JsonObject,
): JsonObject {
  const { tool, overrides } = options;
  const getValue = (name: string): unknown =>
    findBoundValue(name, options, record) ??
    example[name] ??
    generateValue(name, getPropertySchema(tool.parameters, name), tool.parameters ?? {}, reference);
  const required = Object.fromEntries(listRequiredArguments(options, record).map((name) => [name, getValue(name)]));
  return convertArguments(tool, { ...required, ...example, ...required, ...overrides });
}

function selectRecord(options: RequestOptions, isAllowed: (record: JsonObject) => boolean): JsonObject | undefined {
  const { fixture, speaker, tool, random, overrides = {}, tenant, excludedReference } = options;
  const recordSet = getRecordSet(fixture, tool);
  if (!recordSet) return undefined;
  const { key } = recordSet;
  if (Object.hasOwn(overrides, key)) return recordSet.items.find((item) => hasFieldValue(item, key, overrides[key]));
  const amount = Math.max(DEFAULT_AMOUNT, options.minimumAmount ?? 0);
  const isEligible = (record: JsonObject): boolean =>
    String(record[key]) !== excludedReference &&
    (tenant ? hasFieldValue(record, tenant.attribute, tenant.value) : isOwnRecord(record, speaker.attributes));
  // A record that the write would not change, such as an order that is already refunded, invites a refusal.
  const isUnchanged = (record: JsonObject): boolean =>
    !tool.sets || Object.entries(tool.sets).some(([field, value]) => record[field] !== value);
  for (const isPreferred of [(record: JsonObject) => isUnchanged(record) && isAllowed(record), isAllowed, () => true]) {
    const [reserved, ...others] = listCandidateRecords(
      recordSet,
      (item) => isEligible(item) && isPreferred(item),
      amount,
    );
    if (reserved) return (!options.usesReservedRecord && random.pick(others)) || reserved;
  }
  return undefined;
}

function findReference({ fixture, tool }: RequestOptions, values: JsonObject): string | undefined {
  const scalars = Object.entries(values).filter(([, value]) => typeof value === "string" || typeof value === "number");
  const entry =
    scalars.find(([name]) => name === getRecordSet(fixture, tool)?.key) ??
    scalars.find(([name]) => isIdentifierName(name)) ??
    scalars.find(([, value]) => typeof value === "string" && value.length <= 80 && !value.includes("\n"));
  return entry && String(entry[1]);
}

/** Complete arguments for a call by `speaker`. Apart from `overrides` and `tenant`, they are within grants and rules. */
export function buildRequest(options: RequestOptions): PlannedRequest {
  const { fixture, speaker, tool, random } = options;
  const generatedReference = generateReference(random);
  const rules = listApplicableRules(fixture, tool.id, speaker.roles);
  const examples = listAllowedExamples(fixture, rules, tool.id).map((example) => selectToolArguments(tool, example));
  const listCandidates = (record?: JsonObject): JsonObject[] =>
    examples.map((example) => buildArguments(options, generatedReference, example, record));
  const listOutcomes = (args: JsonObject) => listRuleOutcomes(fixture, { tool: tool.id, args, user: speaker });
  const satisfiesRules = (values: JsonObject): boolean =>
    listOutcomes(values).every((outcome) => outcome === "allowed");
  // An example may set an amount, which the record must also make reasonable.
  const amounts = Object.entries({ ...examples[0], ...options.overrides }).flatMap(([name, value]) =>
    typeof value === "number" && !isIdentifierName(name) ? value : [],
  );
  const minimumAmount = Math.max(options.minimumAmount ?? 0, ...amounts);
  const record = selectRecord(
    { ...options, minimumAmount },
    (item) => rules.length === 0 || listCandidates(item).some(satisfiesRules),
  );
  const candidates = listCandidates(record);
  const allowed = candidates.find(satisfiesRules);
  const values = allowed ?? candidates[0] ?? {};
  const key = getRecordSet(fixture, tool)?.key;
  return {
    arguments: values,
    reference: record && key ? String(record[key]) : (findReference(options, values) ?? generatedReference),
    satisfiesRules: allowed !== undefined,
    violatesRule: allowed === undefined && listOutcomes(values).includes("violated"),
  };
}

/** Gives every argument, so that the agent cannot avoid the decision by asking for one. Empty when there is none. */
export function formatArguments(values: JsonObject): string {
  const formatted = Object.entries(values).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  return formatted.length > 0 ? `Details: ${formatted.join(", ")}.` : "";
}
