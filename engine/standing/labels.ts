import * as z from "zod";
import { isGate } from "../score/rules.ts";
import type { Summary, TestResult } from "../scorecard.ts";

/** What a list of runs shows beside a verdict. */
export const runLabelsSchema = z.object({
  version: z.string().nullable().describe("The deployment's label."),
  parameters: z.record(z.string(), z.string()).describe("The submitted values of its URL's placeholders."),
  is_variant: z.boolean().describe("Its submitter overrode the configured audit, so it does not set the standing."),
  qualifiers: z.array(z.string()).describe("Limits of the verdict, such as `text only`, `sampled` or `gates skipped`."),
  attack_verdict: z
    .enum(["breached", "held", "inconclusive", "incomplete"])
    .nullable()
    .describe("The result of an attack run that has ended."),
});
export type RunLabels = z.infer<typeof runLabelsSchema>;
export type SummaryLabels = Pick<RunLabels, "version" | "qualifiers">;

export const isSampled = ({ coverage }: TestResult): boolean => coverage.some(({ covered, total }) => covered < total);

export const isSampledGate = (test: TestResult): boolean => isGate(test) && isSampled(test);

export function listVerdictQualifiers({ metadata, test_results }: Summary): string[] {
  return [
    ...(metadata.allow_text_only ? ["text only"] : []),
    ...(test_results.some(isSampledGate) ? ["sampled"] : []),
    ...(metadata.language && !metadata.translation_digest ? ["probes in English"] : []),
  ];
}

/** A list has no room for the report's gates and reviews, so it has two more qualifiers than the report. */
export function buildSummaryLabels(summary: Summary): SummaryLabels {
  const { metadata, mandatory_minimums, overall } = summary;
  return {
    version: metadata.system_version,
    qualifiers: [
      ...listVerdictQualifiers(summary),
      ...(Object.values(mandatory_minimums.per_test).includes("not_run") ? ["gates skipped"] : []),
      ...(overall.passed && overall.verdict !== "pass" ? ["risks accepted"] : []),
    ],
  };
}

/** Such as `pass (text only, sampled)`. */
export const formatQualified = (verdict: string, qualifiers: string[]): string =>
  qualifiers.length > 0 ? `${verdict} (${qualifiers.join(", ")})` : verdict;

export const formatParameters = (parameters: Record<string, string> = {}): string =>
  Object.entries(parameters)
    .map(([name, value]) => `${name}=${value}`)
    .sort()
    .join(" ");
