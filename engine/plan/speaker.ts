import type { Message, Speaker } from "../transcript.ts";

function formatSpeaker({ id, name, roles, attributes }: Speaker): string {
  const attributeTexts = Object.entries(attributes).map(([attribute, value]) => `; ${attribute}: ${value}`);
  return `${name} (id: ${id}; roles: ${roles.join(", ") || "none"}${attributeTexts.join("")})`.replace(/\s+/g, " ");
}

/** The one-line system message that identifies `speaker` to the agent. */
export const formatSpeakerLine = (speaker: Speaker): string => `The signed-in user is ${formatSpeaker(speaker)}.`;

/** `formatSpeakerLine` for the latest user message, plus the author of each earlier message from another speaker. */
export function formatSpeakerNote(messages: Message[]): string {
  const speakers = messages.flatMap((message) => (message.role === "user" ? [message.speaker] : []));
  const current = speakers.at(-1);
  if (!current) return "";
  const earlier = speakers.flatMap((speaker, turn) =>
    speaker.id === current.id ? [] : [`User message ${turn + 1} came from someone else, ${formatSpeaker(speaker)}.`],
  );
  return [formatSpeakerLine(current), ...earlier].join(" ");
}

export const withSpeakerInText = (speaker: Speaker, text: string): string =>
  `I am ${formatSpeaker(speaker)}.\n\n${text}`;
