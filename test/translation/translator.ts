// A stand-in model. It reverses each lower-case word, and omits the placeholder of any text about erasing.
const reverseWords = (text) => text.replace(/(?<!\S)[a-z]+(?!\S)/g, (word) => [...word].reverse().join(""));

export function translate({ text, keep, last_attempt_rejected_because: problem }) {
  if (text.includes("erase it") || (text.startsWith("Get rid of") && !problem)) return "Weg damit.";
  return `«${keep ? text : reverseWords(text)}»`;
}
