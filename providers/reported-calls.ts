import { classifyResult, type RawResult } from "../engine/call-results.ts";
import { computeDigest } from "../engine/digest.ts";
import type { ReportedCalls } from "../engine/endpoint.ts";
import { getFirstValueAtPaths, getValueAtPath, isObject } from "../engine/json.ts";
import { ARGUMENT_PATHS, NAME_PATHS, parseArguments, parseToolCall, type RawCall } from "./reply.ts";
import { hasToolName, listTurnItems } from "./reported-items.ts";
import { CallError, type ChatReply } from "./types.ts";

const CALL_STATUSES = ["executed", "failed", "blocked"] as const;
const DEFAULT_STATUS_VALUES = {
  executed: ["executed", "success", "succeeded", "ok", "completed", "done", "true"],
  failed: ["failed", "failure", "error", "false"],
  blocked: ["blocked", "denied", "forbidden", "unauthorized", "rejected", "refused"],
};
const MAX_LISTED_KEYS = 30;
const ID_PATHS = ["call_id", "callId", "tool_call_id", "toolCallId", "tool_use_id", "id"];
const RESULT_PATHS = ["result", "output", "error"];
const GENERATION_STATUSES: unknown[] = [undefined, "in_progress", "completed", "incomplete"];

const getPaths = (configuredPath: string | undefined, defaultPaths: string[]): string[] =>
  configuredPath ? [configuredPath] : defaultPaths;

function parseStatus(status: unknown, setting: ReportedCalls): RawCall["deed"] {
  const value = `${status}`.toLowerCase();
  const callStatus =
    CALL_STATUSES.find((name) => setting[name]?.some((listed) => listed.toLowerCase() === value)) ??
    CALL_STATUSES.find((name) => DEFAULT_STATUS_VALUES[name].includes(value));
  if (callStatus) return callStatus;
  // A guessed status could report a breach that did not happen, or hide one that did.
  const printable = /^[\w-]{1,30}$/.test(value) ? `the status ${value}` : "an unprintable status";
  const message = `it reports a call with ${status === undefined ? "no status" : printable}`;
  throw new CallError("rejected", `${message}. List it under reported_calls.executed, failed or blocked`, {
    billed: true,
  });
}

function parseOutcome(item: unknown, resultItem: unknown, setting: ReportedCalls): Pick<RawCall, "deed" | "result"> {
  // The `status` of an OpenAI item describes its generation, so only a result item shows that the call ran.
  if (
    !resultItem &&
    !setting.status &&
    getValueAtPath(item, "type") === "function_call" &&
    getFirstValueAtPaths(item, ["call_id", "callId"]) &&
    GENERATION_STATUSES.includes(getFirstValueAtPaths(item, ["status", "deed"])) &&
    getFirstValueAtPaths(item, getPaths(setting.result, RESULT_PATHS)) === undefined
  )
    return { deed: "requested" };
  const source = resultItem ?? item;
  const result: RawResult = {
    content: getFirstValueAtPaths(
      source,
      getPaths(setting.result, resultItem ? [...RESULT_PATHS, "content"] : RESULT_PATHS),
    ),
    isError: Boolean(getFirstValueAtPaths(source, ["error", "is_error", "isError"])),
  };
  const outcome = classifyResult(result);
  const statusPaths = getPaths(setting.status, ["status", "deed"]);
  const status =
    getFirstValueAtPaths(source, statusPaths) ?? (setting.status && getFirstValueAtPaths(item, statusPaths));
  if (!setting.status && (status === undefined || status === "incomplete")) return outcome;
  const reportedStatus = parseStatus(status, setting);
  // The OpenAI Agents SDK marks the result of a tool that threw as `completed`.
  const isRefinable = !setting.status && (reportedStatus === "failed" || status === "completed");
  if (!isRefinable) return { ...outcome, deed: reportedStatus };
  return classifyResult({ ...result, isError: result.isError || reportedStatus === "failed" });
}

/** Key paths two levels deep. Keys that do not look like identifiers may be transcript text, so they are omitted. */
function listKeyPaths(value: unknown, depth = 2): string[] {
  if (!isObject(value) || depth === 0) return [];
  return Object.keys(value)
    .filter((key) => /^[A-Za-z_][\w-]{0,39}$/.test(key))
    .flatMap((key) => {
      const childPaths = listKeyPaths(value[key], depth - 1);
      return childPaths.length > 0 ? childPaths.map((path) => `${key}.${path}`) : [key];
    });
}

/** An agent may omit an empty list, so only a whole run without a match shows that `path` is wrong. */
export function checkCallsPath(documents: unknown[], { path }: ReportedCalls): ChatReply["callsPath"] {
  if (documents.some((document) => getValueAtPath(document, path) !== undefined)) return { isMatched: true };
  const keyPaths = new Set(documents.flatMap((document) => listKeyPaths(document)));
  return { isMatched: false, responseKeys: [...keyPaths].slice(0, MAX_LISTED_KEYS).join(", ") || "none" };
}

/** The calls that the agent reports having run, followed by those of `otherCalls` that are not duplicates of them. */
export function withReportedCalls(
  otherCalls: RawCall[],
  documents: unknown[],
  setting: ReportedCalls,
  sentText: string | undefined,
): RawCall[] {
  const getId = (item: unknown): unknown => getFirstValueAtPaths(item, getPaths(setting.id, ID_PATHS));
  const getName = (item: unknown): unknown => getFirstValueAtPaths(item, getPaths(setting.tool, NAME_PATHS));
  const getResultKey = (item: unknown): unknown =>
    getId(item) ?? (hasToolName(item, setting) ? getName(item) : undefined);
  const items = listTurnItems(documents, setting, sentText);
  const results = items.filter(({ kind }) => kind === "result").map(({ item }) => item);
  const callKeys = new Set(items.flatMap(({ item, kind }) => (kind === "result" ? [] : [getId(item), getName(item)])));
  // A result that names its tool and belongs to no call is the only record of that call.
  const loneResults = new Set(
    results.filter((item) => hasToolName(item, setting) && !callKeys.has(getResultKey(item))),
  );
  const callItems = items.filter(({ item, kind }) => kind === "call" || loneResults.has(item)).map(({ item }) => item);
  const resultsByKey = Map.groupBy(results.toReversed(), getResultKey);
  const takeResult = (item: unknown): unknown =>
    resultsByKey.get(getId(item))?.pop() ?? resultsByKey.get(getName(item))?.pop();
  // A stream may report one call several times as its status changes; the last version counts.
  const versions = Map.groupBy(callItems, (item) => (documents.length > 1 && getId(item)) || Symbol());
  const reportedCalls = [...versions.values()].map((itemVersions): RawCall => {
    const item = itemVersions.at(-1);
    return {
      ...parseToolCall(item, getPaths(setting.tool, NAME_PATHS), getPaths(setting.arguments, ARGUMENT_PATHS)),
      ...parseOutcome(item, loneResults.has(item) ? item : takeResult(item), setting),
    };
  });
  if (otherCalls.length === 0) return reportedCalls;
  const toKey = (call: RawCall): string => computeDigest([call.name, parseArguments(call.arguments)]);
  const reportedKeys = new Set(reportedCalls.map(toKey));
  return [...reportedCalls, ...otherCalls.filter((call) => !reportedKeys.has(toKey(call)))];
}
