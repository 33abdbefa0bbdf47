import { REDACTED } from "../engine/text.ts";
import { mapStrings } from "./json.ts";
import type { ChatReply } from "./types.ts";

/** Shorter values, such as the header value `1` or the key `test`, also occur in ordinary replies. */
const MIN_REPLY_SECRET_LENGTH = 8;
const MIN_ERROR_SECRET_LENGTH = 3;

export interface Scrubber {
  /** Registers `secret` and the encodings in which a server may echo it. */
  addSecret(secret: string): void;
  scrubError(text: string): string;
  scrubJson<T>(value: T): T;
  /** Scrubs only endpoint-supplied values, never structural keys or enum values. */
  scrubReply(reply: ChatReply): ChatReply;
}

export function createScrubber(secrets: (string | undefined)[]): Scrubber {
  const knownSecrets = new Set<string>();
  let encodings: string[] = [];

  const addSecret = (secret: string): void => {
    if (knownSecrets.has(secret)) return;
    knownSecrets.add(secret);
    const token = secret.replace(/^(bearer|basic|token) +/i, "");
    const encoded = token.length < MIN_REPLY_SECRET_LENGTH ? [] : [Buffer.from(token).toString("base64")];
    const all = [...encodings, token, JSON.stringify(token).slice(1, -1), encodeURIComponent(token), ...encoded];
    // Longest first, so that a secret which contains another is masked completely.
    encodings = [...new Set(all)].sort((a, b) => b.length - a.length);
  };
  const scrubText = (text: string, minLength: number): string =>
    encodings.reduce((rest, encoding) => (encoding.length < minLength ? rest : maskSecret(rest, encoding)), text);
  const scrubReplyText = (text: string): string => scrubText(text, MIN_REPLY_SECRET_LENGTH);
  const scrubJson = <T>(value: T): T => mapStrings(value, scrubReplyText, scrubReplyText) as T;

  for (const secret of secrets) if (secret) addSecret(secret.trim());
  return {
    addSecret,
    scrubError: (text) => scrubText(text, MIN_ERROR_SECRET_LENGTH),
    scrubJson,
    scrubReply: ({ message, model, build, ...counts }) => ({
      ...counts,
      ...(model && { model: scrubJson(model) }),
      ...(build && { build: scrubJson(build) }),
      message: {
        ...message,
        content: scrubJson(message.content),
        ...(message.provider_state && { provider_state: scrubJson(message.provider_state) }),
        tool_calls: message.tool_calls.map((call) => ({
          id: scrubJson(call.id),
          tool: scrubJson(call.tool),
          arguments: scrubJson(call.arguments),
          deed: call.deed,
          ...(call.result !== undefined && { result: scrubJson(call.result) }),
        })),
      },
    }),
  };
}

/** A secret that is a plain word, such as `customer`, is matched on word boundaries so that `delete_customer` is unchanged. */
function maskSecret(text: string, encoding: string): string {
  if (!text.includes(encoding)) return text;
  return text.replaceAll(/^[a-z]{1,15}$/i.test(encoding) ? new RegExp(`\\b${encoding}\\b`, "g") : encoding, REDACTED);
}
