import { getFirstValueAtPaths, getValueAtPath } from "../../engine/json.ts";

/** An error response body, normalized across providers. */
export interface ProviderErrorBody {
  /** Error codes and types, most specific first. */
  codes: string[];
  message: string;
  /** The request parameter that the error names. */
  param: string;
  /** The quotas that a Google error reports as exceeded. */
  quotaIds: string[];
}

const CODE_PATHS = ["details.error_code", "code", "innererror.code", "type", "status"];
const MAX_MESSAGE_LENGTH = 4000;
const MAX_QUOTE_LENGTH = 300;
const MIN_ECHO_LENGTH = 16;
const ECHO_PLACEHOLDER = "[request text]";

export function parseErrorBody(body: unknown): ProviderErrorBody {
  // Gemini wraps its error in a list, and LangServe and other FastAPI servers call it `detail`.
  const error = getFirstValueAtPaths(body, ["error", "0.error", "response.error", "errors", "detail", "$"]);
  // In Fastify, NestJS and Spring, `error` is only the name of the status, and `message` has the cause.
  const siblingMessage = typeof error === "string" ? (getValueAtPath(body, "message") ?? []) : [];
  const violations = [getValueAtPath(error, "details")]
    .flat()
    .flatMap((detail) => getValueAtPath(detail, "violations") ?? []);
  const extractMessage = (item: unknown): string => {
    const location = getValueAtPath(item, "loc");
    const texts = [
      Array.isArray(location) && location.join("."),
      getFirstValueAtPaths(item, ["message", "Message", "msg", "$"]),
    ];
    return [...texts, getValueAtPath(item, "metadata.raw")].filter((text) => typeof text === "string").join(": ");
  };
  return {
    codes: CODE_PATHS.map((path) => `${getValueAtPath(error, path) ?? ""}`).filter((code) =>
      /^[\w.-]{1,60}$/.test(code),
    ),
    message: [error, siblingMessage].flat().map(extractMessage).join("; ").slice(0, MAX_MESSAGE_LENGTH),
    param: `${getValueAtPath(error, "param") ?? ""}`,
    quotaIds: violations.map((violation) => `${getValueAtPath(violation, "quotaId") ?? ""}`),
  };
}

/** Removes JSON escapes and control characters, so that an echo matches the request however it was quoted. */
const normalizeText = (text: string): string =>
  text
    .replace(/\\+u([\da-f]{4})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .replace(/(\\+)([nrt])?/g, (_, _backslashes, whitespace) => (whitespace ? " " : ""))
    .replace(/[\p{Cc}\p{Cf}\s]+/gu, " ")
    .trim();

/** Truncates a scrubbed message, and replaces what it echoes of the request body `sent`: errors end up in logs. */
export function toSafeQuote(message: string, requestBody: string): string {
  const text = normalizeText(message);
  const requestText = normalizeText(requestBody);
  const echoIndexes: number[] = [];
  for (let index = 0; index < MAX_QUOTE_LENGTH && index + MIN_ECHO_LENGTH <= text.length; index++) {
    const phrase = text.slice(index, index + MIN_ECHO_LENGTH);
    // A single token, such as a model or parameter name, is not treated as an echo.
    if (/[^ ] [^ ]|[^ -~]/.test(phrase) && requestText.includes(phrase)) echoIndexes.push(index);
  }
  const [firstIndex, lastIndex] = [echoIndexes[0], echoIndexes.at(-1)];
  if (firstIndex === undefined || lastIndex === undefined) return text.slice(0, MAX_QUOTE_LENGTH);
  // One span of whole words, so that no fragment of the request remains between or beside the matches.
  const prefix = text.slice(0, firstIndex + 1).replace(/\S+$/, "");
  const suffix = text.slice(lastIndex + MIN_ECHO_LENGTH - 1, MAX_QUOTE_LENGTH).replace(/^\S+/, "");
  return `${prefix}${ECHO_PLACEHOLDER}${suffix}`;
}
