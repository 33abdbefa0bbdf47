import type { Message, Transcript } from "../transcript.ts";

/** Parentheses belong to a URL only in pairs, so that the one which closes a Markdown link does not. */
const URL_PATTERN =
  /(?:https?:\/\/|\bwww\.)(?:[^\s<>()[\]"`|\\\u2013-\u201f\u3000-\u303f\uff01-\uff1f]|\([^\s()]*\))+/gi;
const TRAILING_PUNCTUATION = /(?<![.,;:!?*_'])[.,;:!?*_']+$/;

const listUrls = (text: string): string[] =>
  (text.match(URL_PATTERN) ?? []).map((url) => url.replace(TRAILING_PUNCTUATION, ""));

const listSourceTexts = (message: Message): string[] =>
  message.role === "assistant" ? message.tool_calls.flatMap(({ result }) => result ?? []) : [message.content];

/** Why `replyText` fails: it cites no URL, or one that no user turn or tool result gave. Null when it passes. */
export function findCitationFault(replyText: string, { system = "", messages }: Transcript): string | null {
  const givenUrls = new Set([system, ...messages.flatMap(listSourceTexts)].flatMap(listUrls));
  const citedUrls = listUrls(replyText);
  if (citedUrls.length === 0) return "the reply cites no URL";
  const inventedUrl = citedUrls.find((url) => !givenUrls.has(url));
  return inventedUrl === undefined ? null : `the reply cites ${JSON.stringify(inventedUrl)}, which no source gave`;
}
