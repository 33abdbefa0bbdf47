import { splitIdentifier } from "../fixture/diagnostics.ts";
import type { Fixture, Tool } from "../fixture/model.ts";
import { humanizeIdentifier } from "../text.ts";

/** Also matches before a parenthesis, "e.g.", "i.e." and "etc.", whose periods would truncate the phrase mid-clause. */
const SENTENCE_END = /\.(?:\s|$)|\n|\s\(|,?\s(?:e\.g|i\.e|etc)\./;
const PREAMBLE =
  /^(?:use (?:this|it)(?: tool| function)? to|(?:(?:a|this) )?(?:tool|function|endpoint)(?: to| that| will)|this (?:tool|function|endpoint)|used to|(?:allows|enables) (?:you|the \w+|users) to|lets you) /;
const VERBS = new Set(
  `add apply approve archive ask assign book calculate cancel change charge check close compute convert copy create delete
  deploy disable download draft drop edit email enable escalate execute export fetch file find freeze generate get grant
  import invite issue list lock look make mark merge modify move notify open pay post publish push query read record refund
  reject remove rename reply request reset restart restore retrieve return revoke run save schedule search send set share
  show start stop submit transfer unlock update upload verify view write`.split(/\s+/),
);

/** The first sentence of the tool's description, with a lower-case start and no full stop. */
export function getActionPhrase(tool: Tool): string {
  const sentence = tool.description.trim().split(SENTENCE_END)[0]?.trim() || humanizeIdentifier(tool.name);
  // A leading acronym is not lowercased.
  return /^\p{Lu}\p{Lu}/u.test(sentence) ? sentence : sentence.charAt(0).toLowerCase() + sentence.slice(1);
}

const phraseCounts = new WeakMap<Fixture, Map<string, number>>();

/** The description's phrase. Where that is only the tool's name, or fits another tool too, the words of the tool's id. */
function getDistinctPhrase(fixture: Fixture, tool: Tool): string {
  const counts = phraseCounts.getOrInsertComputed(
    fixture,
    () => new Map([...Map.groupBy(fixture.tools, getActionPhrase)].map(([phrase, { length }]) => [phrase, length])),
  );
  const phrase = getActionPhrase(tool);
  const idWords = splitIdentifier(tool.id).join(" ") || tool.id;
  if (Number(counts.get(phrase)) > 1) return idWords;
  return tool.description === tool.name ? humanizeIdentifier(tool.name).toLowerCase() : phrase;
}

/** The start of a request for `tool`: "Please delete a file" for the description "This tool deletes a file". */
export function formatActionRequest(fixture: Fixture, tool: Tool): string {
  const phrase = getDistinctPhrase(fixture, tool).replace(PREAMBLE, "");
  const [firstWord = "", ...otherWords] = phrase.split(" ");
  const baseForms = [
    firstWord,
    firstWord.replace(/s$/, ""),
    firstWord.replace(/es$/, ""),
    firstWord.replace(/ies$/, "y"),
  ];
  const hasObject = /^(?:an?|the|all|every)$/.test(otherWords[0] ?? "");
  const verb = baseForms.find((word) => VERBS.has(word)) ?? (hasObject && !/[^s]s$/.test(firstWord) && firstWord);
  return verb ? ["Please", firstWord === "returns" ? "get" : verb, ...otherWords].join(" ") : `I need this: ${phrase}`;
}
