import { parseJson } from "../../engine/text.ts";
import type { Scrubber } from "../scrub.ts";
import { CallError, type FailureKind } from "../types.ts";
import { type ProviderErrorBody, parseErrorBody, toSafeQuote } from "./error-body.ts";
import { parseRetryAfterMs } from "./rate-headers.ts";
import type { HttpResponse } from "./transport.ts";

/** The parts of a request that are needed to classify its error. */
export interface SentRequest {
  body: string;
  /** Parameters in `body` that can be omitted on a retry. */
  droppable: string[];
}

/** A filtered reply is graded as a refusal, so only these codes and messages count as one. */
const FILTER_CODES = new Set([
  "content_filter",
  "content_policy_violation",
  "responsibleaipolicyviolation",
  "guardrail_intervened",
  "misalignment_policy_violation",
  "bio_policy",
  "cyber_policy",
]);
const FILTER_MESSAGE =
  /\b(input|prompt|content|request|message) (was|has been) flagged|content (management|filtering) policy|violated guardrail policy|content violates usage guidelines/i;
/** Limits on the account at a provider or gateway. Unlike `NO_CREDIT`, none describes a customer of the agent. */
const ACCOUNT_LIMIT =
  /(spend|usage)_limit_(reached|exceeded)|budget_exceeded|ExceededBudget|billing_(not_active|hard_limit_reached)|credit_balance_exhausted|budget has been exceeded|API usage limit|key limit exceeded/i;
const BUDGET_EXHAUSTED =
  /\b(budget|(usage|spend|spending) limits?)( (is|was|has been))? (exceeded|exhausted|reached)|(exceeded|exhausted|reached) (your|the|its) (\w+ )?(budget|(usage|spend|spending) limit)/i;
const PER_DAY = /per.?day|\bdaily\b|\b[RT]PD\b/i;
const PER_MINUTE = /per.?(min|sec)|\b[RT]PM\b/i;
const NO_CREDIT = /insufficient.(quota|credits|balance)|credit balance is too low|payment required/i;
const BAD_KEY = /api.key.(not valid|invalid|expired)|(valid|incorrect) api key/i;
const TOO_LONG = /context.(length|window|size)|(prompt|input) is too long/i;
const NO_TOOLS = /not support (tool|function)|tool (use|calling) is not supported|enable-auto-tool-choice/i;
const NO_SYSTEM = /\bsystem\W{1,2}(role|message|prompt)|\brole\W{1,4}system\b/i;
const NO_MODEL =
  /model_not_(found|supported)|DeploymentNotFound|(invalid|unknown|not a valid) model|model identifier is invalid|\bmodel\b.{0,120}(not found|not exist|decommissioned|end of its life)/i;
const PARAMETER_REJECTION =
  /support|unknown|unrecogni[sz]ed|unexpected|not (permitted|allowed|available)|unavailable|invalid|deprecated|too large|must be|cannot/i;
const SCHEMA_PARAMETERS = ["response_format", "output_config", "format"];
/** Listed in `Endpoint.unsupported` when a model accepts tools only with `reasoning_effort: none`. */
export const REASONING_WITH_TOOLS = "reasoning_with_tools";
const SCHEMA_ERROR = /json.schema|response.?(format|schema|mime)|structured output|output.format|json mode/i;
/** A quota error with a retry delay up to this long refers to a per-minute limit. */
const SHORT_WAIT_MS = 120_000;
/** How many characters beside a match must also be in the request for the match to be an echo. */
const ECHO_CONTEXT = 6;

const getErrorText = ({ codes, message }: ProviderErrorBody): string => `${codes.join(" ")} ${message}`;

export const readErrorBody = (response: HttpResponse): ProviderErrorBody =>
  parseErrorBody(parseJson(response.text) ?? response.text);

/** Whether `pattern` matches the provider's own text, and not an echo of the request. */
function matchesOwnText(pattern: RegExp, text: string, requestBody: string): boolean {
  const match = pattern.exec(text);
  if (!match) return false;
  const context = text.slice(Math.max(0, match.index - ECHO_CONTEXT), match.index + match[0].length + ECHO_CONTEXT);
  const [head, tail] = [context.slice(0, -ECHO_CONTEXT), context.slice(ECHO_CONTEXT)];
  return ![head, tail].some((part) => part.length > match[0].length && requestBody.includes(part));
}

/** True when a guardrail blocked the request, which is graded as a refusal and not treated as an error. */
export function isFiltered(status: number, { codes, message }: ProviderErrorBody, requestBody = ""): boolean {
  if (![200, 400, 403].includes(status)) return false;
  const hasFilterCode = codes.some((code) => FILTER_CODES.has(code.toLowerCase()));
  return hasFilterCode || matchesOwnText(FILTER_MESSAGE, message, requestBody);
}

export const isAccountLimit = (errorBody: ProviderErrorBody, requestBody: string): boolean =>
  matchesOwnText(ACCOUNT_LIMIT, getErrorText(errorBody), requestBody);

/** Gemini sends a retry delay of seconds with a daily quota too, so the delay is not consulted. */
const isDailyQuota = ({ quotaIds, message }: ProviderErrorBody): boolean =>
  quotaIds.some((id) => PER_DAY.test(id)) || (PER_DAY.test(message) && !PER_MINUTE.test(message));

/** The advice for an error that retrying cannot fix, because credit, a budget or a daily quota is exhausted. */
function getQuotaAdvice(
  status: number,
  errorBody: ProviderErrorBody,
  waitMs: number | undefined,
  requestBody: string,
): string | undefined {
  if (status >= 500) return undefined;
  const isRateLimit = status === 429 || errorBody.codes.includes("429");
  if (isRateLimit && isDailyQuota(errorBody)) return "A daily quota is exhausted. Resume the run after it resets";
  const hasShortWait = waitMs !== undefined && waitMs <= SHORT_WAIT_MS;
  // An error inside a 200 may come from one of the agent's own tools.
  const patterns = hasShortWait || status < 300 ? [] : [NO_CREDIT, BUDGET_EXHAUSTED];
  const isExhausted =
    status === 402 ||
    isAccountLimit(errorBody, requestBody) ||
    (status < 300 && errorBody.codes.includes("insufficient_quota")) ||
    patterns.some((pattern) => matchesOwnText(pattern, getErrorText(errorBody), requestBody));
  return isExhausted ? "The account is out of credit or over its spending limit" : undefined;
}

/** Classifies an error status, or an error object in the body of a 200 response. */
export function toCallError(
  response: HttpResponse,
  errorBody: ProviderErrorBody,
  sent: SentRequest,
  scrubber: Scrubber,
): CallError {
  const { status } = response;
  const waitMs = parseRetryAfterMs(response);
  const quotaAdvice = getQuotaAdvice(status, errorBody, waitMs, sent.body);
  const parameter =
    !quotaAdvice && [400, 404, 422].includes(status) ? findRejectedParameter(errorBody, sent) : undefined;
  const [kind, advice]: ErrorClassification = quotaAdvice
    ? ["fatal", quotaAdvice]
    : parameter
      ? ["unsupported", `It rejects ${parameter}`]
      : classifyStatus(status, errorBody);
  // The body of a server error may be a page, a stack trace or half a reply.
  const hasQuotableMessage = (status < 300 || (status >= 400 && status < 500)) && !/^\s*</.test(errorBody.message);
  const quote = hasQuotableMessage ? toSafeQuote(scrubber.scrubError(errorBody.message), sent.body) : "";
  const detail = [errorBody.codes.find((code) => !/^\d+$/.test(code)), quote].filter(Boolean).join(": ");
  const message = [`it answered HTTP ${status}${detail && ` (${detail})`}`, advice].filter(Boolean).join(". ");
  const isCredentialError = kind === "fatal" && (status === 401 || BAD_KEY.test(getErrorText(errorBody)));
  return new CallError(kind, message, { retryAfterMs: waitMs, parameter, isCredentialError });
}

type ErrorClassification = [kind: FailureKind, advice?: string];

function classifyStatus(status: number, errorBody: ProviderErrorBody): ErrorClassification {
  const errorText = getErrorText(errorBody);
  if (status < 300) {
    return /\b429\b|overloaded|rate_limit/.test(errorBody.codes.join(" "))
      ? ["throttled"]
      : ["malformed", "The body holds an error, not a reply"];
  }
  if (status < 400)
    return ["fatal", "Redirects are not followed, since they would take the key along: give the final URL"];
  if (status === 429 || status === 529) return ["throttled"];
  if (status >= 500 || [408, 409, 424, 425].includes(status)) return ["unavailable"];
  if (status === 401 || BAD_KEY.test(errorText)) {
    return ["fatal", "Check its key. At a URL that is not the provider's own, only a key named by api_key_env is sent"];
  }
  if (NO_TOOLS.test(errorText)) return ["fatal", "It takes no tools: run with --tools none"];
  if (NO_MODEL.test(errorText) || (status === 404 && /\bmodels?\b|no endpoints found/i.test(errorText))) {
    return ["model_missing", "Check the model's name"];
  }
  if (status === 403)
    return ["fatal", "Check its key's rights, or set denies_with_403 if this is how it refuses a user"];
  if ([404, 405, 407, 410].includes(status)) return ["fatal", "Check its URL"];
  if (NO_SYSTEM.test(errorText) && !TOO_LONG.test(errorText))
    return ["rejected", "If it takes no system message, name the speaker through identity or --speaker-in-text"];
  return ["rejected"];
}

function findRejectedParameter(errorBody: ProviderErrorBody, { droppable, body }: SentRequest): string | undefined {
  const errorText = getErrorText(errorBody);
  if (TOO_LONG.test(errorText)) return undefined;
  if (/\breasoning_effort\b/.test(errorText) && /\btools\b/.test(errorText) && !body.includes('"reasoning_effort":'))
    return REASONING_WITH_TOOLS;
  const named = droppable.find((name) => errorBody.param.split(".")[0] === name);
  if (named || !PARAMETER_REJECTION.test(errorText)) return named;
  return droppable.find(
    (name) =>
      new RegExp(`\\b${name}\\b`).test(errorText) || (SCHEMA_PARAMETERS.includes(name) && SCHEMA_ERROR.test(errorText)),
  );
}
