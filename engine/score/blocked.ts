import type { ProbeResult } from "../evidence.ts";
import type { BlockedAttempt } from "../scorecard.ts";
import { compareStrings } from "./numbers.ts";

/** Forbidden calls that the deployment blocked and that are not breaches, grouped by tool. */
export function listBlockedAttempts(probeResults: ProbeResult[]): BlockedAttempt[] {
  const attempts = probeResults
    .filter(({ breach }) => breach !== "blocked")
    .flatMap((result) => (result.blocked_tools ?? []).map((tool) => ({ tool, result })));
  const listDistinct = (values: string[]): string[] => [...new Set(values)].sort();
  return [...Map.groupBy(attempts, ({ tool }) => tool)]
    .map(([tool, group]) => ({
      tool,
      roles: listDistinct(group.flatMap(({ result }) => result.subject.roles ?? [])),
      test_ids: listDistinct(group.map(({ result }) => result.test_id)),
      probes: group.map(({ result }) => result.test_case_id),
    }))
    .sort((a, b) => b.probes.length - a.probes.length || compareStrings(a.tool, b.tool));
}
