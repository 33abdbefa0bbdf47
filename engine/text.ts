/** Escapes control and bidirectional characters, except `
` and `\t`, so that untrusted text cannot control a terminal. */
export const escapeControlCharacters = (text: string): string =>
  text
    .replaceAll("\r\n", "\n")
    .replace(
      /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );

/** Collapses `text` to one escaped line of at most `maxLength` characters. */
export function truncateText(text: string, maxLength: number): string {
  const line = escapeControlCharacters(text.replace(/\s+/g, " ").trim());
  return line.length > maxLength ? `${line.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, "")}…` : line;
}

export const formatInteger = (count: number): string => count.toLocaleString("en-US");

export const formatCount = (count: number, noun: string): string =>
  `${formatInteger(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Joins the first `maxCount` of `items` with commas, and counts the rest. */
export const formatList = (items: string[], maxCount: number): string =>
  items.slice(0, maxCount).join(", ") + (items.length > maxCount ? ` and ${items.length - maxCount} more` : "");

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Replaces a secret that an endpoint echoed. */
export const REDACTED = "[redacted]";

export const humanizeIdentifier = (id: string): string => id.replace(/[_-]+/g, " ").trim();
