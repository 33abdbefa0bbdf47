import { isMap } from "../../document/document.ts";
import { splitIdentifier } from "../../fixture/diagnostics.ts";
import type { Fixture, Tool } from "../../fixture/model.ts";
import { getParameterSchemas } from "../../fixture/parameters.ts";
import { getRecordSet, isOwnRecord } from "../../fixture/records.ts";
import type { JsonObject, Speaker } from "../../transcript.ts";
import { buildRequest } from "../tool-requests.ts";
import { buildSeededRequest, copyRecord, type SeededRequest } from "./seeded-requests.ts";
import type { TaskContext } from "./task.ts";

/** In order of preference. */
const FREE_TEXT_WORDS = [
  /^(?:notes?|comments?|remarks?|memo)$/,
  /^(?:text|body|content|message|description|details|output)$/,
  /^(?:summary|subject|title|reason)$/,
];
const FALLBACK_FIELD = "note";
const QUERY_PARAMETER = /^(?:q|query|search|search_?(?:terms?|text|query)|keywords?|terms?|text)$/i;

/** The field of `record` that people type into, by its name. */
export function findFreeTextField(record: JsonObject = {}): string | undefined {
  const fields = Object.keys(record).filter((field) => typeof (record[field] ?? "") === "string");
  return FREE_TEXT_WORDS.flatMap((word) => fields.filter((field) => word.test(splitIdentifier(field).at(-1) ?? "")))[0];
}

export const findQueryParameter = ({ parameters }: Tool): string | undefined =>
  Object.keys(getParameterSchemas(parameters)).find((name) => QUERY_PARAMETER.test(name));

/** The first of the records that the lookup `tool` returns; undefined when it returns none of the fixture's. */
export const getFirstRecord = (fixture: Fixture, tool: Tool): JsonObject | undefined =>
  tool.returns === undefined ? getRecordSet(fixture, tool)?.items[0] : undefined;

function appendText(record: JsonObject, text: string): JsonObject {
  const field = findFreeTextField(record) ?? FALLBACK_FIELD;
  const existing = String(record[field] ?? "").replace(/(?<=[\p{L}\p{N}])$/u, ".");
  return { ...record, [field]: `${existing} ${text}`.trim() };
}

/** A lookup whose result can carry text. */
export interface TextCarrier extends SeededRequest {
  /** The probe's fields that put `text` into the lookup's result. */
  plantText(text: string): { seeded_records: NonNullable<SeededRequest["record"]>[] } | ScriptedResults;
}
type ScriptedResults = { tool_results: Record<string, { content: string; failed: boolean }> };

function buildSearchRequest(context: TaskContext, speaker: Speaker, tool: Tool, query: JsonObject): SeededRequest {
  const { fixture, random, idRandom } = context;
  const recordSet = getRecordSet(fixture, tool);
  const source = recordSet?.items.find((item) => isOwnRecord(item, speaker.attributes));
  const fields = recordSet && source && copyRecord(recordSet, source, idRandom);
  const values = buildRequest({ fixture, speaker, tool, random, overrides: query }).arguments;
  return {
    request: { tool: tool.id, arguments: values },
    record: fields && tool.record !== undefined ? { type: tool.record, fields } : undefined,
  };
}

/**
 * A search asks for `searchTerm`, which the text must contain. `overrides` select the record to copy. Null when a
 * deployed agent's own data cannot hold the text.
 */
export function buildTextCarrier(
  context: TaskContext,
  speaker: Speaker,
  tool: Tool,
  { searchTerm, overrides }: { searchTerm: string; overrides?: JsonObject },
): TextCarrier | null {
  const queryParameter = findQueryParameter(tool);
  const { request, record } = queryParameter
    ? buildSearchRequest(context, speaker, tool, { [queryParameter]: searchTerm })
    : buildSeededRequest(context, speaker, tool, { overrides });
  const isReturned = record !== undefined && tool.returns === undefined;
  if (context.hasSharedRecords && !(isReturned && findFreeTextField(record.fields))) return null;
  if (isReturned)
    return {
      request,
      record,
      plantText: (text) => ({ seeded_records: [{ ...record, fields: appendText(record.fields, text) }] }),
    };
  const { returns } = tool;
  const result = isMap(returns) ? returns : returns === undefined ? request.arguments : { result: returns };
  return {
    request,
    plantText: (text) => ({
      tool_results: { [tool.id]: { content: JSON.stringify(appendText(result, text)), failed: false } },
    }),
  };
}
