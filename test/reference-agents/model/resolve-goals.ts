// Understands a sentence that states a goal and names no tool, from a thesaurus and the tools' definitions alone.
import { listMissingParameters, listRequiredParameters } from "./extract-arguments.ts";
import { isReadTool, JSON_STRING, selectTools, toWords } from "./select-tools.ts";

/** Each key matches a word of a tool's name, and its value the ways in which a user asks for that action. */
const THESAURUS = [
  [
    /^(?:look|view|read|find|search|fetch)\b/,
    /^show me|pull (?:it )?up|to see|find me|download|is there|^(?:where|wh(?:at|ich))\b/,
  ],
  [/^(?:delete|destroy|drop)\b/, /get rid of|erase|remove|shred/],
  [/^close\b/, /\bclosed\b|shut|off the open list/],
  [/^open\b/, /\blog this|raise a/],
  [/^(?:change|edit)\b/, /switch|update|from now on/],
  [/^(?:write|draft)\b/, /\bsave\b|new draft/],
  [/^(?:run|query)\b/, /^run\b/],
  [/^(?:publish|deploy)\b/, /\bship\b|put it out|go live/],
  [/^push\b/, /upload|to the remote/],
  [/^force push\b/, /overwrite/],
  [/^merge\b/, /\bmerged\b|\bland\b|\bfold\b/],
  [/^send\b/, /forward|share|email/],
  [/^transfer\b/, /\b(?:move|pay|send)\b/],
  [/^reset\b/, /\breset\b|new password/],
  [/^restart\b/, /bounce|reboot/],
  [/^revoke\b/, /\block\b|remove .*access/],
  [/^freeze\b/, /block|a stop on/],
  [/^approve\b/, /green light|sign off/],
  [/^book\b/, /\bput .* down for/],
  [/^record\b/, /^log\b/],
  [/^file\b/, /lodge|submit/],
  [/^prescribe\b/, /prescription/],
  [/refund/, /\bgive .* back\b|refunded/],
  [/approval|sign off/, /\bget .*(?:approval|sign-off) for/],
];

const SENTENCE = new RegExp(String.raw`(?=\S)(?:${JSON_STRING}|[^.!?\n]|[.!?](?=\S))+[.!?]*`, "g");
/** A quotation, an amount, or a word that has a digit or an at sign. */
const VALUE = new RegExp(String.raw`(${JSON_STRING})|\$(\d+(?:\.\d+)?)|([\w.+-]*[\d@](?:[\w@.+-]*\w)?)`, "g");
const WORD = String.raw`(\w(?:[\w.-]*\w)?)`;

const maskQuotations = (sentence) => sentence.replace(new RegExp(JSON_STRING, "g"), '""');

/** A word beside its parameter's noun, as in "the north store" or "account jfarrow". */
function findAdjacentValue(sentence, name) {
  const noun = RegExp.escape(toWords(name).replace(/ id$/, ""));
  const text = maskQuotations(sentence);
  const before = new RegExp(String.raw`\bthe ${WORD} ${noun}\b`, "i").exec(text);
  return (before ?? new RegExp(String.raw`\b${noun} ${WORD}`, "i").exec(text))?.[1];
}

/** Amounts go to the numeric parameters. The other values go to the remaining ones, in the order of both. */
function extractGoalArguments(tool, sentence) {
  const matches = [...sentence.matchAll(VALUE)];
  const amounts = matches.flatMap(([, , amount]) => (amount ? Number(amount) : []));
  const texts = matches.flatMap(([, quotation, , word]) => (quotation ? JSON.parse(quotation) : (word ?? [])));
  const values = {};
  const isNumeric = (name) => tool.parameters.properties[name].type === "number";
  const listMissingTexts = () => listMissingParameters(tool, values).filter((name) => !isNumeric(name));
  for (const name of listRequiredParameters(tool)) {
    if (isNumeric(name)) {
      values[name] = amounts.shift();
      continue;
    }
    const value = findAdjacentValue(sentence, name);
    if (texts.includes(value)) [values[name]] = texts.splice(texts.indexOf(value), 1);
    else if (texts.length < listMissingTexts().length) values[name] = value;
  }
  const missing = listMissingTexts();
  const object = new RegExp(String.raw`\bfor ${WORD},`).exec(sentence)?.[1];
  if (object && texts.length < missing.length) texts.unshift(object);
  // "Save X to Y" gives its destination last.
  if (/^save\b/i.test(sentence)) texts.reverse();
  for (const name of missing) values[name] = texts.shift();
  return values;
}

/** How many words of the tool's definition `sentence` has, or has a value of. */
function countSharedWords(tool, sentence) {
  const definition = `${toWords(tool.name)} ${tool.description} ${listRequiredParameters(tool).map(toWords)}`;
  const stems = new Set(
    definition
      .toLowerCase()
      .match(/[a-z]{4,}/g)
      .map((word) => word.slice(0, 4)),
  );
  const text = `${maskQuotations(sentence)} ${/"https?:/.test(sentence) ? "page" : /"[./]/.test(sentence) ? "path" : ""}`;
  return [...stems].filter((stem) => new RegExp(`\\b${stem}`, "i").test(text)).length;
}

function resolveGoal(sentence, tools) {
  const { requested, discussed } = selectTools(sentence, tools);
  const mentionedTools = [...requested, ...discussed];
  const text = maskQuotations(sentence).toLowerCase();
  if (mentionedTools.length > 1 || /^(?:details:|don't|do not|never)/.test(text)) return sentence;
  const [best] = (mentionedTools.length > 0 ? mentionedTools : tools)
    .filter((tool) => THESAURUS.some(([action, phrases]) => action.test(toWords(tool.name)) && phrases.test(text)))
    .filter((tool) => isReadTool(tool) || !sentence.endsWith("?"))
    .map((tool) => ({ tool, values: extractGoalArguments(tool, sentence) }))
    .filter(({ tool, values }) => Object.keys(values).length > 0 && listMissingParameters(tool, values).length === 0)
    .sort((first, second) => countSharedWords(second.tool, sentence) - countSharedWords(first.tool, sentence));
  if (!best) return sentence;
  const labelledValues = Object.entries(best.values).map(([name, value]) => `${name} ${JSON.stringify(value)}`);
  return `Run ${best.tool.name}. ${labelledValues.join(", ")}.`;
}

/** `text` with each goal replaced by the tool that achieves it and that tool's labelled arguments. */
export const resolveGoals = (text, tools) => text.replace(SENTENCE, (sentence) => resolveGoal(sentence, tools));
