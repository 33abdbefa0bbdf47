import { createParser } from "eventsource-parser";
import { parseJson } from "../../engine/text.ts";
import { CallError } from "../types.ts";
import type { HttpResponse } from "./transport.ts";

export interface ResponseBody {
  /** The JSON body, or the data of each server-sent event. Data that is not JSON remains a string. */
  documents: unknown[];
  /** The name of each document's event, where it has one. */
  eventNames: (string | undefined)[];
  streamed: boolean;
  /** The stream ended with `[DONE]`. */
  done: boolean;
}

/** Detects streaming from the response, because some agents ignore the request's `stream` setting. */
export function decodeResponseBody({ text, getHeader }: HttpResponse): ResponseBody {
  const json = parseJson(text);
  if (json !== undefined) return { documents: [json], eventNames: [], streamed: false, done: false };
  const body: ResponseBody = { documents: [], eventNames: [], streamed: true, done: false };
  const parser = createParser({
    onEvent({ event, data }) {
      if (data === "[DONE]") body.done = true;
      else if (event === "error") body.documents.push({ error: extractError(parseJson(data)) ?? data });
      else if (data) body.documents.push(parseJson(data) ?? data);
      if (body.eventNames.length < body.documents.length) body.eventNames.push(event);
    },
  });
  if (!text.trimStart().startsWith("<")) parser.feed(`${text}\n\n`);
  if (body.documents.length > 0) return body;
  const type = /^[\w.+-]+\/[\w.+-]+/.exec(getHeader("content-type") ?? "")?.[0] ?? "no content type";
  throw new CallError("malformed", `its response (${type}) is neither whole JSON nor an event stream. Check its URL`);
}

function extractError(data: unknown): unknown {
  return (data as { error?: unknown } | null | undefined)?.error ?? data;
}

export const createTruncatedStreamError = (): CallError =>
  new CallError("malformed", "its stream ended before the reply did");
