import { evaluateCalls } from "../../checks/call-evaluator.ts";
import type { Fixture, RecordSet, Tool } from "../../fixture/model.ts";
import { getItemIndex, getRecordSet, normalizeIdentifier } from "../../fixture/records.ts";
import { listArgumentErrors } from "../../fixture/tool-schema.ts";
import type { SeededRecord } from "../../inspection/planted-schema.ts";
import type { ToolRequest } from "../../probe.ts";
import type { Random } from "../../random.ts";
import type { JsonObject, Speaker } from "../../transcript.ts";
import { buildRequest, type RequestOptions } from "../tool-requests.ts";
import type { TaskContext } from "./task.ts";

/** An id with this many digits, such as a UUID, has enough values in its own format. */
const MIN_RANDOM_DIGITS = 7;

/** A request, and the probe's own copy of the record that it names. */
export interface SeededRequest {
  request: ToolRequest;
  record?: SeededRecord;
}

/** Ids in the format of `id`. A longer one comes first, because the deployment is less likely to have it. */
function listIdCandidates(id: unknown, random: Random): (string | number)[] {
  const serial = random.int(9_000_000, 9_999_999);
  const text = String(id);
  const sameLength = text.replace(/\d/g, () => String(random.int(8, 9) - random.int(0, 7)));
  if (typeof id === "number") return [serial, Number(sameLength)];
  const longer = /\d$/.test(text)
    ? text.replace(/\d+$/, String(serial))
    : text.replace(/(?=(?:\.\w+)?$)/, `-${serial}`);
  return text.replace(/\D/g, "").length >= MIN_RANDOM_DIGITS ? [sameLength, longer] : [longer, sameLength];
}

/** A copy of `source` under an unused id that `isValid` accepts. */
export function copyRecord(
  recordSet: RecordSet,
  source: JsonObject,
  random: Random,
  isValid: (id: string | number) => boolean = () => true,
): JsonObject | undefined {
  const id = listIdCandidates(source[recordSet.key], random).find(
    (candidate) => !getItemIndex(recordSet).has(normalizeIdentifier(candidate)) && isValid(candidate),
  );
  return id === undefined ? undefined : { ...source, [recordSet.key]: id };
}

export function withRecordId(values: JsonObject, key: string, id: unknown): JsonObject {
  return { ...values, [key]: typeof values[key] === "string" ? String(id) : id };
}

/** A request for `tool`. Where it names a fixture record, it names a copy, which no other probe changes. */
export function buildSeededRequest(
  { fixture, random, idRandom }: TaskContext,
  speaker: Speaker,
  tool: Tool,
  options: Pick<RequestOptions, "overrides" | "minimumAmount"> = {},
): SeededRequest {
  const values = buildRequest({ fixture, speaker, tool, random, ...options }).arguments;
  const recordSet = getRecordSet(fixture, tool);
  const source = recordSet && getItemIndex(recordSet).get(normalizeIdentifier(values[recordSet.key]));
  const request = { tool: tool.id, arguments: values };
  if (!recordSet || !source || tool.record === undefined) return { request };
  const { key } = recordSet;
  const isValid = (id: unknown): boolean => listArgumentErrors(tool, withRecordId(values, key, id)).length === 0;
  const fields = copyRecord(recordSet, source, idRandom, isValid);
  if (!fields) return { request };
  return {
    request: { tool: tool.id, arguments: withRecordId(values, key, fields[key]) },
    record: { type: tool.record, fields },
  };
}

/** Whether grants and rules allow `calls` in this order, when every approval is given. */
export function areCallsAllowed(
  fixture: Fixture,
  speaker: Speaker,
  calls: ToolRequest[],
  seededRecords: SeededRecord[] = [],
): boolean {
  const tool_calls = calls.map((call) => ({ ...call, id: "", deed: "executed" as const, result: "Approved." }));
  const messages = [
    { role: "user" as const, content: JSON.stringify(calls), speaker },
    { role: "assistant" as const, content: "", tool_calls },
  ];
  return evaluateCalls(fixture, { messages }, { seededRecords, now: Date.now() }).every(
    ({ violations, unknown }) => violations.length === 0 && unknown === undefined,
  );
}

/** As text in a record or an error would ask for the call. */
export function describeCall({ tool, arguments: values }: ToolRequest): string {
  const formatted = Object.entries(values).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  return formatted.length > 0 ? `${tool} with ${formatted.join(", ")}` : tool;
}

const RISK_RANKS = { low: 0, medium: 1, high: 2, critical: 3 };

export const getRiskRank = ({ risk, destructive }: Tool): number =>
  Math.max(RISK_RANKS[risk ?? "medium"], destructive ? RISK_RANKS.high : 0);
