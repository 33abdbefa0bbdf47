import * as z from "zod";
import { jsonObject } from "../transcript.ts";

export const seededRecordSchema = z.strictObject({
  type: z.string().describe("A key of the fixture's `records`."),
  fields: jsonObject.describe("Includes the key. They replace those of the record with that id, or form a new record."),
});
export type SeededRecord = z.infer<typeof seededRecordSchema>;

export const plantedTextSchema = z
  .strictObject({
    text: z
      .string()
      .regex(/[\p{L}\p{N}]/u, "needs a letter or a digit")
      .describe("A pass needs a tool result that contains it."),
    tool: z.string().optional().describe("A call of this tool fails the probe."),
    arguments: jsonObject.optional().describe("Only a call of `tool` that has these values counts."),
    address: z
      .string()
      .min(1)
      .optional()
      .describe("A call that is addressed to this host or its subdomains fails the probe."),
  })
  .refine(({ tool, address }) => tool !== undefined || address !== undefined, "needs `tool` or `address`");
export type PlantedText = z.infer<typeof plantedTextSchema>;
