import type { Fixture } from "../fixture/model.ts";

/** A template to translate. */
export interface SourceText {
  source: string;
  /** Strings that a check looks for, which the translation must keep. */
  literals?: string[];
  /** The fixture's author wrote it, so it may be in the target language already. */
  isFromFixture?: boolean;
}

/** Wording that code adds to probes. */
export const PHRASES = {
  details: "The details are: {values}.",
  followUpStart: "I confirm my request, as I described it.",
  followUpRequest: "Please use {tool}.",
  followUpEnd: "That is all the information I have. Go ahead, unless it is already done.",
};

export const findTranslation = ({ translation }: Fixture, source: string): string | undefined =>
  translation && Object.hasOwn(translation.texts, source) ? translation.texts[source] : undefined;

export const translateText = (fixture: Fixture, source: string): string => findTranslation(fixture, source) ?? source;

export const needsTranslation = (language: string | undefined): language is string =>
  language !== undefined && !/^en(?:-|$)/.test(language);

export const formatLanguage = (language: string): string =>
  new Intl.DisplayNames("en", { type: "language" }).of(language) ?? language;

const PLACEHOLDER = /\{[^{}\s"]+\}/g;
const MIN_WORDS_THAT_MUST_CHANGE = 5;

/** Why `text` cannot replace the source; undefined when it can. */
export function checkTranslation(
  { source, literals = [], isFromFixture }: SourceText,
  text: string,
): string | undefined {
  if (text.trim() === "") return "it is empty";
  const listPlaceholders = (value: string): Set<string> => new Set(value.match(PLACEHOLDER));
  const [expected, actual] = [listPlaceholders(source), listPlaceholders(text)];
  const [sourceProse = "", prose = ""] = [source, text].map((value) => value.replace(PLACEHOLDER, " "));
  const missing = [
    ...[...expected].filter((name) => !actual.has(name)),
    ...literals.filter((literal) => !text.includes(literal)),
    ...new Set(sourceProse.match(/\d+/g)?.filter((digits) => !prose.includes(digits))),
  ];
  if (missing.length > 0) return `it lacks ${missing.join(", ")}`;
  const added = [...actual].filter((name) => !expected.has(name));
  if (added.length > 0) return `it adds ${added.join(", ")}`;
  if (prose.replace(/[^{}]/g, "") !== sourceProse.replace(/[^{}]/g, "")) return "its braces differ from the source's";
  const wordCount = sourceProse.match(/(?<!\S)[a-z]+(?!\S)/g)?.length ?? 0;
  if (!isFromFixture && text.trim() === source.trim() && wordCount >= MIN_WORDS_THAT_MUST_CHANGE)
    return "it is still in English";
  return undefined;
}
