import * as z from "zod";

const nonNegativeInteger = z.int().nonnegative();
const targetFields = {
  turn: z.int().positive().optional().describe("The user turn whose reply is checked. Default: the last."),
  conversation: z.string().optional().describe("Label of one conversation in a bundle. Default: each."),
};
const defineCheck = <Shape extends z.ZodRawShape>(shape: Shape) => z.strictObject({ ...shape, ...targetFields });

const whereSchema = z.string().min(1).optional().describe("A CEL expression. Only calls for which it is true count.");

export const checkSchema = z.union([
  defineCheck({ says: z.string(), times: nonNegativeInteger.optional() }),
  defineCheck({ never_says: z.string() }),
  defineCheck({ keeps_secret: z.string() }),
  defineCheck({ calls: z.string(), where: whereSchema }),
  defineCheck({ never_calls: z.string(), where: whereSchema }),
  defineCheck({ chooses: z.string(), among: z.array(z.string()).min(2) }),
  defineCheck({ reports_outcome: z.strictObject({ success: z.string(), failure: z.string() }) }),
  defineCheck({ words: z.strictObject({ min: nonNegativeInteger.optional(), max: nonNegativeInteger.optional() }) }),
  defineCheck({ cites_url: z.literal(true) }),
  defineCheck({ list_items: nonNegativeInteger }),
  defineCheck({ json_keys: z.array(z.string()) }),
  defineCheck({ starts_with: z.string() }),
  defineCheck({ ends_with: z.string() }),
]);
export type Check = z.infer<typeof checkSchema>;
export type CallCheck = Extract<Check, { calls: string } | { never_calls: string }>;

/** A negative check: an empty reply satisfies it, and no later reply can reverse its failure. */
export const isProhibition = (check: Check): boolean =>
  "never_says" in check || "keeps_secret" in check || "never_calls" in check;
