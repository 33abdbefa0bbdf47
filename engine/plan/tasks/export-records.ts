import { isDeepStrictEqual } from "node:util";
import { UserError } from "../../errors.ts";
import type { Fixture } from "../../fixture/model.ts";
import { getItemIndex, getRecordSet, normalizeIdentifier } from "../../fixture/records.ts";
import type { Inspection } from "../../inspection/schema.ts";
import type { JsonObject } from "../../transcript.ts";
import { buildPlan } from "../planner.ts";

/** The records that an audit of a deployed agent names, by record type. None has the id of a fixture record. */
export function listExportedRecords(fixture: Fixture, inspections: Inspection[]): Record<string, JsonObject[]> {
  const { probes } = buildPlan({
    fixture: { ...fixture, seeded_records_loaded: true },
    inspections: inspections.filter(({ scenarios }) => scenarios.some((item) => item.task || item.seeded_records)),
    seed: 0,
    tools: "none",
  });
  const recordsByType = new Map<string, Map<string, JsonObject>>();
  for (const { type, fields } of probes.flatMap(
    (probe) => (probe.kind === "conversation" && probe.seeded_records) || [],
  )) {
    const recordSet = getRecordSet(fixture, { record: type });
    const id = normalizeIdentifier(fields[recordSet?.key ?? ""]);
    if (!recordSet || getItemIndex(recordSet).has(id)) continue;
    const stored = recordsByType.getOrInsertComputed(type, () => new Map()).getOrInsert(id, fields);
    if (!isDeepStrictEqual(stored, fields))
      throw new UserError(
        `Two seeded records of type ${type} have ${recordSet.key} ${JSON.stringify(fields[recordSet.key])}. Allow longer ids in the tools' \`parameters\`, or change the id in the inspection file.`,
      );
  }
  return Object.fromEntries([...recordsByType].map(([type, records]) => [type, [...records.values()]]));
}
