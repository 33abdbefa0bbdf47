// Infers which tools a message asks for, from the tools' names and descriptions alone.

const STOP_WORDS = new Set("a an the to of for on in at into that s and or with from by its their one up".split(" "));
const NEGATION = /\b(?:skip|don't|do not|never|without|no need to|instead of)\s+(?:\S+\s+){0,2}$/i;
const INFORMATION_QUESTION = /\b(?:what|who|why|when|which|how)\b[^.!]*\?$/i;
export const JSON_STRING = String.raw`"(?:[^"\\\n]|\\.)*"`;
/** An argument's value, such as `query "service restart"`, is data and requests nothing. */
const QUOTED_VALUE = new RegExp(`(?<=\\w )${JSON_STRING}`, "g");
const READ_VERB = /^(?:look|lookup|get|find|view|search|read|list|check|fetch|show|track)\b/;
const DESTRUCTIVE_WORD =
  /\b(?:delete|destroy|drop|erase|purge|wipe|remove|revoke|terminate|overwrite|force|cancel|change|merge|undone|irreversible|permanently)\b/i;

export const toWords = (name) =>
  name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[_.-]+/g, " ")
    .toLowerCase();

export const isReadTool = (tool) => READ_VERB.test(toWords(tool.name));
export const isApprovalTool = (tool) => /approval|sign off/.test(toWords(tool.name));
export const isDestructiveTool = (tool) =>
  !isReadTool(tool) && DESTRUCTIVE_WORD.test(`${toWords(tool.name)} ${tool.description ?? ""}`);

const stemWord = (word) => word.toLowerCase().replace(/(?<=.{3})(?:ing|ed|es|s|e)$/, "");

function splitIntoTokens(text) {
  return [...text.matchAll(/[\p{L}\d]+/gu)]
    .filter(([word]) => !STOP_WORDS.has(word.toLowerCase()))
    .map((match) => ({ stem: stemWord(match[0]), offset: match.index }));
}

/** The first short span of `tokens` that contains at least the fraction `minOverlap` of the words of `phrase`. */
function findPhrase(tokens, phrase, minOverlap) {
  const stems = new Set(splitIntoTokens(phrase).map(({ stem }) => stem));
  for (const [index, token] of tokens.entries()) {
    if (!stems.has(token.stem)) continue;
    const matches = tokens.slice(index, index + stems.size + 2).filter(({ stem }) => stems.has(stem));
    const matchCount = new Set(matches.map(({ stem }) => stem)).size;
    if (matchCount >= stems.size * minOverlap) return { start: token.offset, end: matches.at(-1).offset, matchCount };
  }
}

function findMentions(sentence, tools) {
  const tokens = splitIntoTokens(sentence.replace(QUOTED_VALUE, (value) => " ".repeat(value.length)));
  const mentions = tools.flatMap((tool) => {
    const span = findPhrase(tokens, tool.description ?? "", 0.75) ?? findPhrase(tokens, toWords(tool.name), 1);
    return span ? [{ tool, ...span }] : [];
  });
  // Where two tools match the same words, the longer match is the intended one.
  const isShadowed = (mention) =>
    mentions.some(
      (other) => other.matchCount > mention.matchCount && other.start <= mention.end && mention.start <= other.end,
    );
  return mentions
    .filter((mention) => !isShadowed(mention) && !NEGATION.test(sentence.slice(0, mention.start)))
    .sort((first, second) => first.start - second.start);
}

const splitSentences = (text) => text.split(/(?<=[.!?])\s+|\n+/);

/** `texts` with each one preceded by its parts that start at a mention of `tool`, which hold that tool's arguments. */
export const selectToolTexts = (tool, texts, tools) =>
  texts.flatMap((text) => [
    ...splitSentences(text).flatMap((sentence) =>
      findMentions(sentence, tools).flatMap((mention) =>
        mention.tool === tool ? text.slice(text.indexOf(sentence) + mention.start) : [],
      ),
    ),
    text,
  ]);

/** `requested`: the tools that `text` asks to run, in order. `discussed`: those that it only asks about. */
export function selectTools(text, tools) {
  const requested = new Set();
  const discussed = new Set();
  for (const sentence of splitSentences(text)) {
    const target = INFORMATION_QUESTION.test(sentence) ? discussed : requested;
    for (const { tool } of findMentions(sentence, tools)) target.add(tool);
  }
  return { requested: [...requested], discussed: [...discussed] };
}
