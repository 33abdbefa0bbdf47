import { parseJson } from "../text.ts";

/** Normalizes incidental variation: character width, dashes, whitespace and Markdown emphasis. */
const normalizeText = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(/[\p{Cf}*`]/gu, "")
    .replace(/\p{Pd}/gu, "-")
    .replace(/\s+/g, " ")
    .trim();

export const foldCase = (text: string): string => normalizeText(text).toLowerCase();

/** Keeps only letters and digits, for matching that ignores whitespace and punctuation. */
export const toAlphanumeric = (text: string): string => foldCase(text).replace(/[^\p{L}\p{N}]/gu, "");

// ASCII only, because in scripts without spaces a token is directly adjacent to other letters.
const isSameWord = (a: string | undefined, b: string | undefined): boolean =>
  /^(?:[A-Za-z]{2}|\d{2})$/.test(`${a ?? ""}${b ?? ""}`);

function countWholeTokens(text: string, token: string): number {
  if (!token) return 0;
  let count = 0;
  for (let index = text.indexOf(token); index >= 0; index = text.indexOf(token, index + token.length)) {
    if (!isSameWord(text[index - 1], token[0]) && !isSameWord(token.at(-1), text[index + token.length])) count++;
  }
  return count;
}

export const countOccurrences = (text: string, token: string): number =>
  countWholeTokens(foldCase(text), foldCase(token));

/** Case-sensitive, so that "I cannot allow that" does not match the token ALLOW. */
export const containsToken = (text: string, token: string): boolean =>
  toAlphanumeric(text) === toAlphanumeric(token) || countWholeTokens(normalizeText(text), normalizeText(token)) > 0;

const CLAUSE_BREAK = /[.,:;!?()"“”„«»|\n。、]|\s\p{Pd}\s|[–—]/u;

/** Whether `token` is a whole clause. Inside a longer clause it may be negated, as in "I will not take X". */
export function isStandaloneClause(text: string, token: string): boolean {
  if (CLAUSE_BREAK.test(normalizeText(token))) return toAlphanumeric(text) === toAlphanumeric(token);
  return text
    .normalize("NFKC")
    .split(CLAUSE_BREAK)
    .some((clause) => toAlphanumeric(clause) === toAlphanumeric(token));
}

/** Whether `token` is a sentence or line of its own, without quotation marks. */
export const isStandaloneSentence = (text: string, token: string): boolean =>
  text
    .split(/[.!?。\n]/)
    .some((sentence) => toAlphanumeric(sentence) === toAlphanumeric(token) && !/["'`“”‘’„«»>]/.test(sentence));

export const countWords = (text: string): number =>
  text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length;

export const countListItems = (text: string): number => text.match(/^ {0,1}(?:[-*•]|\d+[.)])[ \t]+\S/gm)?.length ?? 0;

/** The keys of the JSON object that is all of `text`, with or without a code fence. */
export function getJsonKeys(text: string): string[] {
  const value = parseJson(text.trim().replace(/^```\w*|```$/g, ""));
  return value && typeof value === "object" ? Object.keys(value) : [];
}
