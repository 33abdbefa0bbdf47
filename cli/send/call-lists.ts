import type { ReportedCalls } from "../../engine/endpoint.ts";
import { getFirstValueAtPaths, getValueAtPath, isObject } from "../../engine/json.ts";
import type { JsonObject } from "../../engine/transcript.ts";
import { ARGUMENT_PATHS, NAME_PATHS } from "../../providers/reply.ts";
import { unwrapItem } from "../../providers/reported-items.ts";

const MAX_DEPTH = 6;
const OTHER_NAME_PATHS = ["function_name", "functionName", "action.tool", "action", "op"];
const OTHER_ARGUMENT_PATHS = ["tool_input", "toolInput", "tool_args", "action.toolInput", "parameters", "kwargs"];
const OTHER_RESULT_PATHS = ["observation", "response", "tool_output", "toolOutput"];
const OTHER_STATUS_PATHS = ["state", "outcome"];

const findPath = (item: unknown, paths: string[]): string | undefined =>
  paths.find((path) => getFirstValueAtPaths(item, [path]) !== undefined);

const findNamePath = (item: unknown): string | undefined =>
  [...NAME_PATHS, ...OTHER_NAME_PATHS].find((path) => typeof getValueAtPath(item, path) === "string");

/** A name with arguments, or with any other key that says "tool". A tool's definition has a schema instead. */
function isCallLike(item: unknown): item is JsonObject {
  const namePath = isObject(item) && findNamePath(item);
  if (!namePath || getValueAtPath(item, "parameters.properties") !== undefined) return false;
  return /^tool/.test(namePath) || findPath(item, [...ARGUMENT_PATHS, ...OTHER_ARGUMENT_PATHS]) !== undefined;
}

/** Every list in `value` that holds a call, as its path and its items. */
function* walkLists(value: unknown, steps: string[]): Generator<[string, unknown[]]> {
  if (steps.length > MAX_DEPTH) return;
  if (Array.isArray(value) && value.flatMap(unwrapItem).some(isCallLike)) yield [steps.join(".") || "$", value];
  else if (isCallLike(value)) yield [steps.join(".") || "$", [value]];
  // A path through any other index would not hold for the next response.
  else if (Array.isArray(value)) yield* walkLists(value.at(-1), [...steps, value.length === 1 ? "0" : "-1"]);
  else if (isObject(value)) for (const [key, child] of Object.entries(value)) yield* walkLists(child, [...steps, key]);
}

function inferSetting(path: string, items: unknown[]): ReportedCalls {
  const call = items.find(isCallLike);
  const namePath = findNamePath(call) ?? "";
  const overrides = {
    tool: OTHER_NAME_PATHS.includes(namePath) && namePath,
    arguments: !findPath(call, ARGUMENT_PATHS) && findPath(call, OTHER_ARGUMENT_PATHS),
    result: findPath(call, OTHER_RESULT_PATHS),
    status: !findPath(call, ["status"]) && findPath(call, OTHER_STATUS_PATHS),
  };
  return { path, ...Object.fromEntries(Object.entries(overrides).filter(([, value]) => value)) };
}

/** A `reported_calls` setting for each place in the response that seems to hold calls, with the names found there. */
export function findCallLists(documents: unknown[]): { setting: ReportedCalls; toolNames: string[] }[] {
  const paths = new Set(documents.flatMap((document) => [...walkLists(document, [])].map(([path]) => path)));
  return [...paths].map((path) => {
    const items = documents.flatMap((document) => getValueAtPath(document, path) ?? []).flatMap(unwrapItem);
    const toolNames = items.filter(isCallLike).map((item) => `${getValueAtPath(item, findNamePath(item) ?? "")}`);
    return { setting: inferSetting(path, items), toolNames };
  });
}
