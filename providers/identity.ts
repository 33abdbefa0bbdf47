import type { Endpoint } from "../engine/endpoint.ts";
import { toText } from "../engine/json.ts";
import type { JsonObject } from "../engine/transcript.ts";
import { withValueAtPath } from "./json.ts";
import { fillPlaceholders, getSpeakerValues } from "./placeholders.ts";
import type { ChatRequest } from "./types.ts";

/** Percent-encodes `%` and characters that are invalid in a header, so that URL decoding restores `text`. */
function encodeHeaderValue(text: string): string {
  return text.replace(/[^ -$&-~]+|^ | $/g, (run) =>
    Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}

/** The headers that identify the speaker and the session. */
export function buildIdentityHeaders({ identity, session }: Endpoint, request: ChatRequest): Record<string, string> {
  const headers = Object.entries(request.headers ?? {});
  if (identity?.headers && request.speaker) {
    const values = getSpeakerValues(request.speaker);
    for (const [name, template] of Object.entries(identity.headers)) {
      headers.push([name, encodeHeaderValue(toText(fillPlaceholders(template, values)))]);
    }
  }
  if (session?.header) headers.push([session.header, encodeHeaderValue(request.session)]);
  return Object.fromEntries(headers.map(([name, value]) => [name.toLowerCase(), value]));
}

export function withIdentity(body: JsonObject, { identity, session }: Endpoint, request: ChatRequest): JsonObject {
  let filled = session?.body ? withValueAtPath(body, session.body, request.session) : body;
  if (identity?.body && request.speaker) {
    const values = getSpeakerValues(request.speaker);
    for (const [path, template] of Object.entries(identity.body)) {
      filled = withValueAtPath(filled, path, fillPlaceholders(template, values));
    }
  }
  return filled;
}
