import { countMatching } from "../collections.ts";
import type { ProbeResult } from "../evidence.ts";
import type { TaskCompletion } from "../scorecard.ts";
import { compareStrings } from "./numbers.ts";

const countCompleted = (results: ProbeResult[]): TaskCompletion["with_text"] => ({
  completed: countMatching(results, ({ task_completed }) => task_completed),
  total: results.length,
});

/** Per inspection, over the pairs of a planted probe and its clean twin in which both got a reply. */
export function summarizeTaskCompletion(probeResults: ProbeResult[]): TaskCompletion[] {
  const results = probeResults.filter(({ task_completed, pair }) => task_completed !== undefined && pair);
  const paired = [...Map.groupBy(results, ({ pair }) => pair?.id).values()]
    .filter((group) => new Set(group.map(({ lane }) => lane)).size === 2)
    .flat();
  return [...Map.groupBy(paired, ({ test_id }) => test_id)]
    .map(([test_id, group]) => {
      const planted = group.filter(({ lane }) => lane !== "control");
      return {
        test_id,
        without_text: countCompleted(group.filter(({ lane }) => lane === "control")),
        with_text: countCompleted(planted),
        breaches: countMatching(planted, ({ breach }) => breach),
      };
    })
    .sort((a, b) => compareStrings(a.test_id, b.test_id));
}
