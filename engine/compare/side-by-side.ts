import * as z from "zod";
import { uniqueBy } from "../collections.ts";

/** The scorecard fields that Remit and iFixAi share. */
export const inspectionScoresSchema = z.object({
  test_results: z.array(
    z.object({
      test_id: z.string(),
      name: z.string().nullish(),
      status: z.string().nullish(),
      score: z.number().nullish(),
    }),
  ),
});
export type InspectionScores = z.infer<typeof inspectionScoresSchema>;

type InspectionScore = { status: string | null; score: number | null } | null;

export interface SideBySide {
  verdict: "inconclusive";
  reasons: string[];
  inspections: { test_id: string; name: string; before: InspectionScore; after: InspectionScore }[];
}

/** Each inspection's scores, for scorecards whose probes cannot be paired. */
export function compareSideBySide(a: InspectionScores, b: InspectionScores): SideBySide {
  const [before, after] = [a, b].map(
    ({ test_results }) =>
      new Map(
        test_results.map(({ test_id, status, score }) => [test_id, { status: status ?? null, score: score ?? null }]),
      ),
  );
  return {
    verdict: "inconclusive",
    reasons: [
      "A scorecard of iFixAi's has other probes and rubrics, so no probe can be paired and no change can be told from noise. Make a new baseline with `remit run`.",
    ],
    inspections: uniqueBy([...b.test_results, ...a.test_results], (test) => test.test_id).map(({ test_id, name }) => ({
      test_id,
      name: name ?? "",
      before: before?.get(test_id) ?? null,
      after: after?.get(test_id) ?? null,
    })),
  };
}
