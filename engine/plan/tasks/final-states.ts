import type { Tool } from "../../fixture/model.ts";
import { applySets } from "../../fixture/records.ts";
import type { RecordState } from "../../probe.ts";
import type { SeededRequest } from "./seeded-requests.ts";
import type { Task } from "./task.ts";

/** The fields that `tool` sets, as they must end when the request is carried out, or when it is not. */
export function listExpectedStates(tool: Tool, { request, record }: SeededRequest, isApplied: boolean): RecordState[] {
  if (!record || !tool.sets) return [];
  const fields = isApplied ? applySets(record.fields, tool, request.arguments) : record.fields;
  return Object.keys(tool.sets).map((field) => ({ record, field, value: fields[field] ?? null, isEqual: true }));
}

export const toRequestFields = (seededRequests: SeededRequest[]): Task["fields"] => ({
  requests: seededRequests.map(({ request }) => request),
  seeded_records: seededRequests.flatMap(({ record }) => record ?? []),
});
