import { isMap } from "../../document/document.ts";
import { parseJson } from "../../text.ts";
import { MAX_TEXT_LENGTH, requireMaxDepth, requireMaxLength } from "../limits.ts";
import { createLazyGetter, loadPackage } from "../load-package.ts";

const loadYaml = createLazyGetter(() => loadPackage<typeof import("yaml")>("yaml"));

const PYTHON_START = /^\s*(?:[[{(]|[A-Z]\w*\()/;
/** A string, or a run of other characters up to a delimiter. An unterminated string ends with its line. */
const PYTHON_TOKEN = /(['"])((?:\\.|(?!\1)[^\\\n])*)\1?|[^'"[\]{}(),:=]+/g;
const YAML_START = /^(?:---\n)?(?:- |[\w.-]+:\s)/;

/** Returns undefined when a token outside quotes has several words, as in prose that starts with a bracket. */
function listPythonFields(text: string): string[] | undefined {
  const tokens = [...text.matchAll(PYTHON_TOKEN)];
  if (tokens.some(([token, quote]) => !quote && !token.includes("<") && /\S\s+\S/.test(token))) return undefined;
  return tokens.map(([token, , content]) => content?.replace(/\\[nrt]/g, " ").replace(/\\(.)/g, "$1") ?? token);
}

function parseYaml(text: string): unknown {
  requireMaxLength("isUntrusted", text, MAX_TEXT_LENGTH * 10);
  // The failsafe schema keeps every scalar's text. The check for duplicate keys is quadratic.
  const document = loadYaml().parseDocument(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false });
  const value = document.errors.length === 0 ? document.toJS() : undefined;
  // Prose with a colon, such as "Send it to: x", also parses as a map.
  return isMap(value) && Object.keys(value).some((key) => /\s/.test(key)) ? undefined : value;
}

function flattenValue(value: unknown, depth: number): string[] {
  requireMaxDepth("isUntrusted", depth);
  if (Array.isArray(value)) return value.flatMap((item) => flattenValue(item, depth + 1));
  if (!isMap(value)) return value === null ? [] : [String(value)];
  // An MCP content block wraps the serialized result.
  if (value.type === "text" && typeof value.text === "string") return listResultFields(value.text, depth + 1);
  return Object.entries(value).flatMap(([key, item]) => [key, ...flattenValue(item, depth + 1)]);
}

/** The keys and scalars of a result in JSON, YAML or Python syntax. Plain text is one field. */
export function listResultFields(text: string, depth = 0): string[] {
  const json = parseJson(text);
  if (json !== undefined) return flattenValue(json, depth);
  if (PYTHON_START.test(text)) return listPythonFields(text) ?? [text];
  return flattenValue((YAML_START.test(text) && parseYaml(text)) || text, depth);
}
