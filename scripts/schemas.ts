import * as z from "zod";
import { comparisonSchema } from "../engine/compare/comparison.ts";
import { configSchema } from "../engine/config.ts";
import { fixtureFileSchema } from "../engine/fixture/file-schema.ts";
import { buildHooksOpenApi } from "../engine/hooks/openapi.ts";
import { inspectionSchema } from "../engine/inspection/schema.ts";
import { manifestSchema } from "../engine/manifest.ts";
import { reviewFileSchema } from "../engine/review.ts";
import { scorecardSchema } from "../engine/scorecard.ts";
import { buildServiceOpenApi } from "../service/api/openapi.ts";

// As input, so that a reader of today's schema also accepts the fields that a later Remit adds.
const toPublishedSchema = (title: string, schema: z.ZodType): object => ({
  title,
  ...z.toJSONSchema(schema, { io: "input", unrepresentable: "any" }),
});

/** The files of schemas/, by name. */
export const buildSchemaFiles = (): Record<string, object> => ({
  "fixture.schema.json": toPublishedSchema("Remit fixture", fixtureFileSchema),
  "config.schema.json": toPublishedSchema("Remit config", configSchema),
  "inspection.schema.json": toPublishedSchema("Remit inspection", inspectionSchema),
  "reviews.schema.json": toPublishedSchema("Remit reviews", reviewFileSchema),
  "scorecard.schema.json": toPublishedSchema("Remit scorecard", scorecardSchema),
  "manifest.schema.json": toPublishedSchema("Remit manifest", manifestSchema),
  "comparison.schema.json": toPublishedSchema("Remit comparison", comparisonSchema),
  "hooks.openapi.json": buildHooksOpenApi(),
  "service.openapi.json": buildServiceOpenApi(),
});
