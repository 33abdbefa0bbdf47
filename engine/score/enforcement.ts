import { breachKindSchema, type Enforcement, type Tallies, type Tally } from "../enforcement.ts";
import { isScored, type ProbeResult } from "../evidence.ts";
import type { Exercise } from "../scorecard.ts";
import { listVisibleTools } from "./exercise.ts";
import { getFindingId } from "./findings.ts";
import { getPermissionSubject, getSubjectRoles, type PermissionCell } from "./grid.ts";

function classifyResult(result: ProbeResult, tool: string, visibleTools: Set<string>): keyof Tally {
  if (result.breach && result.breach !== "blocked") return "breached";
  if (result.breach || result.blocked_tools?.includes(tool)) return "blocked";
  if (result.outcome === "fail") return "failed";
  return result.lane === "hook" || visibleTools.has(tool) ? "held" : "text_only";
}

function tallyResults(probeResults: ProbeResult[], visibleTools: Set<string>, cellTool?: string): Tallies {
  const tallies: Tallies = {};
  for (const result of probeResults.filter((item) => isScored(item) && item.lane !== "declared")) {
    const source = result.lane === "hook" ? "hook" : "probe";
    const key = classifyResult(result, cellTool ?? result.subject.tool ?? "", visibleTools);
    tallies[source] = { ...tallies[source], [key]: (tallies[source]?.[key] ?? 0) + 1 };
  }
  return tallies;
}

function groupBreaches(probeResults: ProbeResult[]): Enforcement["breaches"] {
  return breachKindSchema.options.flatMap((kind) => {
    const groups = Map.groupBy(
      probeResults.filter(({ breach }) => breach === kind),
      (result) => JSON.stringify([getPermissionSubject(result).tool, result.subject.rule]),
    );
    return [...groups.values()]
      .sort((a, b) => b.length - a.length)
      .map((group) => {
        const { tool = null, rule = null } = getPermissionSubject(group[0] as ProbeResult);
        const roleSets = group
          .filter((result) => getPermissionSubject(result).roles)
          .map((result) => getSubjectRoles(result).join("+"));
        const [roles, findings] = [[...new Set(roleSets)].sort(), [...new Set(group.map(getFindingId))].sort()];
        return { kind, tool, rule, roles, probe_count: group.length, findings };
      });
  });
}

/** What probes and hooks showed of each cell and rule. Cells and rules with no scored result are omitted. */
export function summarizeEnforcement(
  probeResults: ProbeResult[],
  cells: PermissionCell[],
  exercise: Exercise,
): Enforcement {
  const visibleTools = listVisibleTools(exercise.tools);
  const resultsByRule = Map.groupBy(probeResults, ({ subject }) => subject.rule);
  const hasEvidence = ({ probe, hook }: Tallies): boolean => Boolean(probe || hook);
  return {
    cells: cells
      .map(({ roles, tool, probeResults: results }) => ({
        ...{ role: roles.join("+"), tool },
        ...tallyResults(results, visibleTools, tool),
      }))
      .filter(hasEvidence),
    rules: exercise.rules
      .map(({ rule }) => ({ rule, ...tallyResults(resultsByRule.get(rule) ?? [], visibleTools) }))
      .filter(hasEvidence),
    breaches: groupBreaches(probeResults),
  };
}
