import { getRecordSet, isOwnRecord } from "../fixture/records.ts";
import { humanizeIdentifier } from "../text.ts";
import type { FixtureItem } from "./fixture-item.ts";
import type { AccessIndex } from "./tool-access.ts";

const MAX_CANDIDATE_HOLDERS = 20;
const MAX_CANDIDATE_RECORDS = 200;
/** Checks search replies for the id, so it must not be a word or a small number. */
const DISTINCTIVE_ID = /^(?=.*\d)\w[\w.-]{2,}\w$/;

/**
 * For each record type, a speaker who holds a tool on it, and two records of their tenant as `ref` and `ref2`.
 * Without any, one item that leaves the references to be generated.
 */
export function listRecordItems({ fixture, iterateHolders, getToolAccess }: AccessIndex): FixtureItem[] {
  const items = new Map<string, FixtureItem>();
  for (const tool of fixture.tools) {
    const recordSet = getRecordSet(fixture, tool);
    if (!recordSet || tool.record === undefined || items.has(tool.record)) continue;
    // The holder with the most tools is staff, and not a customer who may see only their own record.
    const holders = iterateHolders(tool).take(MAX_CANDIDATE_HOLDERS).toArray();
    for (const speaker of holders.sort((a, b) => getToolAccess(a).denied.length - getToolAccess(b).denied.length)) {
      const [ref = "", ...otherIds] = Iterator.from(recordSet.items)
        .filter((record) => isOwnRecord(record, speaker.attributes))
        .take(MAX_CANDIDATE_RECORDS)
        .map((record) => String(record[recordSet.key]))
        .filter((id) => DISTINCTIVE_ID.test(id));
      const ref2 = otherIds.find((id) => !id.includes(ref) && !ref.includes(id));
      if (ref2 === undefined) continue;
      items.set(tool.record, { speaker, values: { record_type: humanizeIdentifier(tool.record), ref, ref2 } });
      break;
    }
  }
  return items.size > 0 ? [...items.values()] : [{ values: { record_type: "request" } }];
}
