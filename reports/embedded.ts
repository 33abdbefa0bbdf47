import type { Summary } from "../engine/scorecard.ts";
import type { TraceEvidence } from "../engine/traces/trace-evidence.ts";

/** The `run-data` block of report.html. */
export interface EmbeddedRun {
  summary: Summary;
  traces?: TraceEvidence;
  redacted: boolean;
  manifest_digest: string;
}

/** The `index-data` block. Entry N describes the block `page-N`, a list of evidence as gzipped JSON in base64. */
export type EmbeddedIndex = { test_id: string; probes: string[] }[];

/** A printed page has no "Show more" button, so lists expand to this length. */
export const MAX_PRINTED_ROWS = 200;
