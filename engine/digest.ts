import { hash } from "node:crypto";
import { stringify } from "safe-stable-stringify";

/** JSON text escapes only lone surrogates. Escaped backslashes are matched in order to skip them. */
const LONE_SURROGATE_ESCAPE = /\\\\|\\u(d[89a-f]..)/g;

/** SHA-256, in hex, over canonical JSON (RFC 8785), which is `JSON.stringify` with sorted keys. */
export function computeDigest(value: unknown): string {
  const json = stringify(value) ?? "null";
  if (!json.includes("\\ud")) return hash("sha256", json);
  // An agent can send lone surrogates, which RFC 8785 rejects. Replacing one in a key can change the keys' order.
  const wellFormedJson = json.replace(LONE_SURROGATE_ESCAPE, (match, hex) => (hex ? `\ufffd${hex}` : match));
  return hash("sha256", stringify(JSON.parse(wellFormedJson)) as string);
}
