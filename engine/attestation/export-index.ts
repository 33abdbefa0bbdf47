// The signed index of an archive from `remit export`. Its subjects are the archive's other entries.
import * as z from "zod";
import { formatCount } from "../text.ts";

export const INDEX_FILE = "index.dsse.json";

const exportIndexSchema = z.object({
  /** Null for all agents. */
  team: z.string().nullable(),
  /** The first and the last day, in UTC. */
  from: z.string(),
  to: z.string(),
  redacted: z.boolean(),
  exported_at: z.string(),
  remit_version: z.string(),
  agent_count: z.int(),
  run_count: z.int(),
  unsigned_run_count: z.int(),
  finding_count: z.int(),
  missed_schedule_count: z.int(),
});
export type ExportIndex = z.infer<typeof exportIndexSchema>;

export const EXPORT_PREDICATE_TYPE = { uri: "urn:remit:attestation:export:v1", schema: exportIndexSchema };

export function describeExport(index: ExportIndex): string {
  const counts = [
    formatCount(index.agent_count, "agent"),
    `${formatCount(index.run_count, "run")} (${index.unsigned_run_count} without an envelope)`,
    formatCount(index.finding_count, "finding"),
    formatCount(index.missed_schedule_count, "missed schedule"),
  ];
  const scope = index.team === null ? "All agents" : `Team ${index.team}`;
  return `${scope}, ${index.from} to ${index.to} (UTC, inclusive), ${index.redacted ? "redacted" : "with transcripts"}: ${counts.join(", ")}.`;
}
