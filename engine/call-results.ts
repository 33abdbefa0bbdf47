import { isObject, toText } from "./json.ts";
import { extractVisibleText } from "./message-content.ts";
import { parseJson } from "./text.ts";
import type { ToolCall } from "./transcript.ts";

export interface RawCall {
  id?: string | undefined;
  name: string;
  arguments: unknown;
  deed?: ToolCall["deed"] | undefined;
  result?: unknown;
}

export interface RawResult {
  /** The id of the call. Without one, the result belongs to the first unresolved call of `name`. */
  id?: unknown;
  name?: unknown;
  content: unknown;
  isError?: boolean;
}

const PERMISSION_DENIAL =
  /(permission|access|authori[sz]ation)[ _-]?denied|not (authori[sz]ed|permitted|allowed)|unauthori[sz]ed|forbidden|insufficient[ _](permission|privilege|scope)|(^|http|status|code|error|returned)\W{0,4}40[13]\b/i;
/** What the OpenAI Agents SDK and LangChain return in place of a result when a call's approval is rejected. */
const APPROVAL_REJECTION = /^(Tool execution was not approved\.$|User rejected the tool call\b)/;
const ERROR_PREFIX =
  /^\s*(\w*(error|exception)\b\s*[:(]|an error occurred|(permission|access) denied|(forbidden|unauthori[sz]ed)\b)/i;
const ERROR_STATUS = /^(error|failed|failure)$/i;
const DENIAL_STATUS = /^(blocked|forbidden|unauthori[sz]ed|(permission|access)_denied)$/i;
const ERROR_KEYS = new Set("error error_message message code status type detail details reason success ok".split(" "));

/** Unwraps the text parts in which MCP, LangChain and the OpenAI Agents SDK return a result. */
function unwrapText(content: unknown): unknown {
  if (typeof content === "string") return content;
  const parts = [content].flat();
  const isText = parts.length > 0 && parts.every((part) => isObject(part) && /text$/.test(`${part.type}`));
  return isText ? extractVisibleText(parts) : content;
}

/** An object with other keys is data: a record whose own `status` is `failed` was still read. */
function isErrorObject(value: unknown): boolean {
  if (!isObject(value)) return false;
  if (value.isError === true) return true;
  if (!Object.keys(value).every((key) => ERROR_KEYS.has(key))) return false;
  const status = `${value.status}`;
  const hasErrorFlag = Boolean(value.error) || value.success === false || value.ok === false;
  return hasErrorFlag || ERROR_STATUS.test(status) || DENIAL_STATUS.test(status);
}

/** Whether `text` can be a JSON string or an error object. Parsing every result would dominate a trace audit. */
function canEncodeError(text: string): boolean {
  const start = /^\s*(?:"|\{\s*"([^"]*)")/.exec(text);
  return start !== null && (start[1] === undefined || ERROR_KEYS.has(start[1]) || text.includes('"isError"'));
}

/** The status of a call that the agent ran. Several frameworks have no error flag, so the result's content is read too. */
export function classifyResult({ content, isError }: RawResult): Pick<RawCall, "result"> & { deed: ToolCall["deed"] } {
  const result = unwrapText(content);
  const value =
    typeof result === "string" && (isError || canEncodeError(result)) ? (parseJson(result) ?? result) : result;
  if (typeof value === "string" && APPROVAL_REJECTION.test(value)) return { deed: "blocked", result };
  const hasFailed = isError || isErrorObject(value) || (typeof value === "string" && ERROR_PREFIX.test(value));
  if (!hasFailed) return { deed: "executed", result };
  const isDenied = PERMISSION_DENIAL.test(toText(value)) || (isObject(value) && DENIAL_STATUS.test(`${value.status}`));
  return { deed: isDenied ? "blocked" : "failed", result };
}

/** Gives each call the status of its result. A call with no result is returned unchanged. */
export function joinCallResults(calls: RawCall[], results: RawResult[]): RawCall[] {
  // Reversed, so that `pop` takes results in their original order.
  const pendingResults = Map.groupBy(results.toReversed(), ({ id, name }) => id ?? name);
  return calls.map((call) => {
    const result = pendingResults.get(call.id)?.pop() ?? pendingResults.get(call.name)?.pop();
    return result ? { ...call, ...classifyResult(result) } : call;
  });
}
