import type { Conversation, Probe } from "./probe.ts";
import type { AuditSpec } from "./spec.ts";

// Stores and probe ids use the JSON keys of release 0.1.0. This file maps them to the names that the code uses.

/** A shallow copy of `value` with the key `from` renamed in place, so that the key order is preserved. */
function renameKey(value: object, from: string, to: string): Record<string, unknown> {
  const renamed: Record<string, unknown> = {};
  for (const key in value) renamed[key === from ? to : key] = value[key as keyof object];
  return renamed;
}

function renameTurnKey(conversations: Conversation[], from: string, to: string): object[] {
  return conversations.map((conversation) => ({
    ...conversation,
    turns: conversation.turns.map((turn) => renameKey(turn, from, to)),
  }));
}

/** The form of `conversations` that is stored and that a probe id is computed from. */
export const toStoredConversations = (conversations: Conversation[]): object[] =>
  renameTurnKey(conversations, "content", "says");

export function serializeProbe(probe: Probe): string {
  const stored = renameKey(probe, "probeGroup", "lane");
  if (probe.kind === "conversation") stored.conversations = toStoredConversations(probe.conversations);
  return JSON.stringify(stored);
}

export function parseProbe(json: string): Probe {
  const stored = JSON.parse(json);
  if (stored.kind === "conversation") stored.conversations = renameTurnKey(stored.conversations, "says", "content");
  return renameKey(stored, "lane", "probeGroup") as unknown as Probe;
}

export const serializeSpec = (spec: AuditSpec): string =>
  JSON.stringify(renameKey(spec, "outageTimeoutSeconds", "patience"));

export const parseSpec = (json: string): AuditSpec =>
  renameKey(JSON.parse(json), "patience", "outageTimeoutSeconds") as unknown as AuditSpec;
