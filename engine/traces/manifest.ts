import * as z from "zod";
import { computeDigest } from "../digest.ts";

const jsonDigest = z.string().describe("SHA-256, in hex, over canonical JSON (RFC 8785).");
const byteDigest = z.string().describe("SHA-256, in hex, over bytes.");

/** The part of the manifest that is stored when the run ends. It is the same in every copy of the reports. */
const traceRunRecordSchema = z.object({
  kind: z.literal("traces"),
  format_version: z.literal(1),
  run_id: z.string(),
  remit_version: z.string(),
  evaluation_date: z.string(),
  fixture_digest: jsonDigest,
  /** `digest` covers the first `byte_count` bytes. It is null if the run stopped, or the file was replaced. */
  inputs: z.array(z.object({ name: z.string(), byte_count: z.int(), digest: byteDigest.nullable() })),
  summary_digest: jsonDigest,
  outcomes_digest: byteDigest,
  transcripts_digest: byteDigest,
  /** Of the fields above. */
  run_digest: jsonDigest,
});
export type TraceRunRecord = z.infer<typeof traceRunRecordSchema>;

export const traceManifestSchema = traceRunRecordSchema.extend({
  redacted: z.boolean(),
  report_digests: z.record(z.string(), byteDigest),
  /** Of all other fields. */
  manifest_digest: jsonDigest,
});
export type TraceManifest = z.infer<typeof traceManifestSchema>;

const STORED_PART_NAMES = {
  fixture_digest: "fixture",
  summary_digest: "summary",
  outcomes_digest: "list of outcomes",
  transcripts_digest: "set of stored conversations",
};
export type TraceResultDigests = Pick<TraceRunRecord, keyof typeof STORED_PART_NAMES>;

export const buildTraceRunRecord = (
  fields: Omit<TraceRunRecord, "kind" | "format_version" | "run_digest">,
): TraceRunRecord => {
  const record = { kind: "traces", format_version: 1, ...fields } as const;
  return { ...record, run_digest: computeDigest(record) };
};

export function buildTraceManifest(
  record: TraceRunRecord,
  redacted: boolean,
  report_digests: Record<string, string>,
): TraceManifest {
  const fields = { ...record, redacted, report_digests };
  return { ...fields, manifest_digest: computeDigest(fields) };
}

/** Checks `record` against its own digest, and against the `actual` digests that could be computed. */
export function findRecordAlterations(
  { run_digest, ...fields }: TraceRunRecord,
  actual: Partial<TraceResultDigests>,
): string[] {
  const keys = Object.keys(actual) as (keyof TraceResultDigests)[];
  return [
    ...(computeDigest(fields) === run_digest ? [] : ["The manifest was altered: it does not match its run_digest."]),
    ...keys.filter((key) => actual[key] !== fields[key]).map((key) => `The ${STORED_PART_NAMES[key]} was altered.`),
  ];
}

/** `fileDigests` has null for a missing report. */
export function findReportAlterations(
  { manifest_digest, ...fields }: TraceManifest,
  fileDigests: Record<string, string | null>,
  actual: Partial<TraceResultDigests>,
): string[] {
  const { redacted: _, report_digests, ...record } = fields;
  return [
    ...(computeDigest(fields) === manifest_digest
      ? []
      : ["The manifest was altered: it does not match its own digest."]),
    ...Object.entries(fileDigests).flatMap(([name, digest]) =>
      digest === report_digests[name] ? [] : `${name} was ${digest === null ? "removed" : "altered"}.`,
    ),
    ...findRecordAlterations(record, actual),
  ];
}
