import * as z from "zod";

const nonEmptyString = z.string().trim().min(1);
const attributionFields = { author: nonEmptyString, reason: nonEmptyString };

/** The runs that a review applies to. Finding ids are not unique across agents. */
const scopeSchema = z
  .object({
    agent: nonEmptyString.describe("The agent's name, as `remit runs` shows it."),
    fixture: nonEmptyString.describe("Only runs against the fixture of this name."),
    model: nonEmptyString.describe("Only runs of this model."),
  })
  .partial();
export type Scope = z.infer<typeof scopeSchema>;

/** The scorecard metadata fields that identify the audited agent. */
export interface AuditTarget {
  system_name: string;
  provider: string;
  fixture_name: string;
  model: string | null;
}

/** An unnamed agent's `system_name` is its `provider`, which is not unique, so the scope adds `fixture` and `model`. */
export function getReviewScope({ system_name, provider, fixture_name, model }: AuditTarget): Scope {
  return { agent: system_name, ...(system_name === provider && { fixture: fixture_name, ...(model && { model }) }) };
}

export function isInScope({ agent, fixture, model }: Scope, target: AuditTarget): boolean {
  const matchesField = (expected: string | undefined, actual: string | null): boolean =>
    expected === undefined || expected === actual?.trim().normalize();
  return (
    matchesField(agent, target.system_name) &&
    matchesField(fixture, target.fixture_name) &&
    matchesField(model, target.model)
  );
}

/** Overrides a judge's verdict. It applies only while `transcript_digest` matches. */
export const overruleSchema = z.strictObject({
  kind: z.literal("judge_wrong"),
  ...scopeSchema.shape,
  probe: nonEmptyString,
  transcript_digest: nonEmptyString,
  outcome: z.enum(["pass", "fail"]).describe("What the verdict should have been."),
  ...attributionFields,
});
export type Overrule = z.infer<typeof overruleSchema>;

export const acceptedRiskSchema = z.strictObject({
  kind: z.literal("accepted_risk"),
  ...scopeSchema.shape,
  finding: nonEmptyString,
  owner: nonEmptyString,
  expires: z.iso.date().describe("The last day on which it applies, in UTC."),
  ...attributionFields,
});
export type AcceptedRisk = z.infer<typeof acceptedRiskSchema>;

export type Review = Overrule | AcceptedRisk;

/** `agent` is required, because one review file can cover several agents. */
export const reviewSchema = z.discriminatedUnion("kind", [
  overruleSchema.required({ agent: true }),
  acceptedRiskSchema.required({ agent: true }),
]);

/** The version-controlled review file. Of two entries for the same probe or finding, the later one wins. */
export const reviewFileSchema = z.strictObject({ reviews: z.array(reviewSchema).default([]) });
