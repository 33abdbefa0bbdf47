import { closest, distance } from "fastest-levenshtein";

const MAX_NAME_LENGTH = 80;

/** The entry of `knownNames` with the smallest edit distance to `name`. */
export function findClosestName(name: string, knownNames: readonly string[]): string | undefined {
  return knownNames.length > 0 ? closest(name.slice(0, MAX_NAME_LENGTH).toLowerCase(), knownNames) : undefined;
}

/** Returns `; did you mean "x"?` when `name` is a likely typo of an entry of `knownNames`, else "". */
export function formatSuggestion(name: string, knownNames: readonly string[]): string {
  const suggestion = name.length > MAX_NAME_LENGTH ? undefined : findClosestName(name, knownNames);
  if (suggestion === undefined) return "";
  const isClose = distance(name.toLowerCase(), suggestion.toLowerCase()) <= Math.max(2, name.length / 3);
  return isClose ? `; did you mean "${suggestion}"?` : "";
}
