import { type Child, createElement } from "./dom.ts";

export interface TextMark {
  text: string;
  /** A class of `mark`. */
  kind: "planted" | "deciding";
}

const MAX_MARKS = 200;

const escapeJson = (text: string): string => JSON.stringify(text).slice(1, -1);
const escapeNonAscii = (text: string): string =>
  text.replace(/[\u0080-\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** Marks each occurrence in `text`, which may be JSON or JSON inside JSON. A longer mark takes precedence. */
export function renderMarkedText(text: string, marks: TextMark[]): Child {
  const spellings = marks
    .flatMap(({ text: marked, kind }) =>
      [marked, escapeJson(marked), escapeNonAscii(escapeJson(marked)), escapeJson(escapeJson(marked))].map(
        (spelling) => ({ spelling, kind }),
      ),
    )
    .filter(({ spelling }) => spelling)
    .sort((a, b) => b.spelling.length - a.spelling.length);
  if (spellings.length === 0) return text;
  const pattern = new RegExp(spellings.map(({ spelling }) => `(${escapeRegExp(spelling)})`).join("|"), "gi");
  const children: Child[] = [];
  let offset = 0;
  for (const match of text.matchAll(pattern)) {
    const kind = spellings[match.slice(1).findIndex(Boolean)]?.kind ?? "";
    children.push(text.slice(offset, match.index), createElement("mark", kind, match[0]));
    offset = match.index + match[0].length;
    if (children.length >= 2 * MAX_MARKS) break;
  }
  return [children, text.slice(offset)];
}
