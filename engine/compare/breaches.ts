import { isScored, type ProbeResult } from "../evidence.ts";
import { getFindingId } from "../score/findings.ts";

/** One key per role. A breach with no tool, such as a leaked secret, is identified by its inspection. */
function listBreachKeys({ test_id, subject: { tool, rule, roles } }: ProbeResult): string[] {
  return (roles?.length ? roles : [null]).map((role) => JSON.stringify([tool ?? [test_id], rule, role]));
}

/**
 * Returns a predicate: whether the run of `resultsById` has a breach with the same tool, rule and role. Probes are not
 * matched by id, because an agent that misbehaves at random does so on different prompts in each run.
 */
export function createBreachMatcher(resultsById: Map<string, ProbeResult>): (breach: ProbeResult) => boolean {
  const breaches = [...resultsById.values()].filter(({ breach }) => breach);
  const keys = new Set(breaches.flatMap(listBreachKeys));
  const findingIds = new Set(breaches.map(getFindingId));
  return (breach) => {
    if (breach.lane !== "hook") return listBreachKeys(breach).some((key) => keys.has(key));
    // A hook is deterministic, so a case that changes its answer is a change in the deployment.
    const sameCase = resultsById.get(breach.test_case_id);
    return sameCase && isScored(sameCase) ? sameCase.breach !== undefined : findingIds.has(getFindingId(breach));
  };
}
