import { toText } from "../engine/json.ts";
import type { JsonObject, Speaker } from "../engine/transcript.ts";
import { mapStrings } from "./json.ts";

const PLACEHOLDER = /\{([a-z_]+(?:\.[^{}]+)?)\}/g;

export const SPEAKER_NAMES = ["user_id", "user_name", "roles", "role_list", "attributes.NAME"];
export const REQUEST_NAMES = ["message", "messages", "history", "system", "tools", "session", "model"];

export function listPlaceholders(template: unknown): Set<string> {
  const names = new Set<string>();
  mapStrings(template, (text) => {
    for (const [, name = ""] of text.matchAll(PLACEHOLDER)) names.add(name.replace(/\..*/s, ".NAME"));
  });
  return names;
}

export function getSpeakerValues(speaker: Speaker | undefined): JsonObject {
  if (!speaker) return { role_list: [] };
  return {
    user_id: speaker.id,
    user_name: speaker.name,
    roles: speaker.roles.join(","),
    role_list: speaker.roles,
    ...Object.fromEntries(Object.entries(speaker.attributes).map(([name, value]) => [`attributes.${name}`, value])),
  };
}

/**
 * A string that consists of one placeholder is replaced by the value itself; other strings are interpolated.
 * Inserted values are not scanned for placeholders.
 */
export function fillPlaceholders(template: unknown, values: JsonObject): unknown {
  const getValue = (name: string): unknown => (Object.hasOwn(values, name) ? values[name] : undefined) ?? "";
  return mapStrings(template, (text) => {
    const [first] = text.matchAll(PLACEHOLDER);
    if (first?.[0] === text) return getValue(first[1] ?? "");
    return text.replace(PLACEHOLDER, (_, name: string) => toText(getValue(name)));
  });
}
