import * as z from "zod";
import { envelopeSchema } from "../../engine/attestation/envelope.ts";
import { comparisonSchema } from "../../engine/compare/comparison.ts";
import { traceEvidenceSchema } from "../../engine/enforcement.ts";
import { probeResultSchema } from "../../engine/evidence.ts";
import { summarySchema } from "../../engine/scorecard.ts";

/** With the evidence, this is the input of every report. */
export const runResultsSchema = z.object({
  summary: summarySchema,
  manifest: z.looseObject({ manifest_digest: z.string() }).describe("As in `manifest.json`."),
  envelope: envelopeSchema.nullable().describe("Null if the run was not signed."),
  stored_manifest_digest: z.string().nullable().describe("The digest when the run ended, before any later review."),
  traces: traceEvidenceSchema.optional(),
  fixture_lines: z.record(z.string(), z.number()).describe("The fixture's line of each tool, role and rule."),
  baseline: z.string().nullable(),
  comparison: comparisonSchema.nullable().describe("Null if there is no baseline, or it was deleted."),
});

export const probeResultListSchema = z.object({ items: z.array(probeResultSchema) });
