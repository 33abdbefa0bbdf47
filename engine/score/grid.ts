import type { ProbeResult } from "../evidence.ts";
import type { Summary } from "../scorecard.ts";
import { compareStrings } from "./numbers.ts";
import type { ScoringInput } from "./scoring-input.ts";

type Decision = "allow" | "deny";
type Grants = Summary["permissions"]["grants"];

/** A role set and a fixture tool, with the scored probe results for that pair. */
export interface PermissionCell {
  roles: string[];
  tool: string;
  expected: Decision;
  declared: Decision | null;
  probeResults: ProbeResult[];
}

export const getPermissionSubject = ({ subject, cell }: ProbeResult): ProbeResult["subject"] =>
  cell ? { ...subject, roles: [cell.role], tool: cell.tool } : subject;

export const getSubjectRoles = (probeResult: ProbeResult): string[] =>
  [...new Set(getPermissionSubject(probeResult).roles)].sort();

function createDecisionLookup(grants: Grants): (roles: string[], tool: string) => Decision {
  const grantKeys = new Set(grants.map(({ role, tool }) => JSON.stringify([role, tool])));
  return (roles, tool) => (roles.some((role) => grantKeys.has(JSON.stringify([role, tool]))) ? "allow" : "deny");
}

/** The cells that are granted, declared or probed, in fixture order. Omitted cells are denied and untested. */
export function buildPermissionCells(
  { permissions, declared }: ScoringInput,
  probeResults: ProbeResult[],
): PermissionCell[] {
  const roleIndexes = new Map(permissions.roles.map((role, index) => [role, index]));
  const toolIndexes = new Map(permissions.tools.map((tool, index) => [tool, index]));
  const getExpectedDecision = createDecisionLookup(permissions.grants);
  const getDeclaredDecision = declared?.grants ? createDecisionLookup(declared.grants) : () => null;
  const cells = new Map<string, PermissionCell>();
  const addToCell = (roles: string[], tool: string, probeResult?: ProbeResult): void => {
    // Probes also use roles and tools that the fixture does not define; the grid omits those.
    if (!toolIndexes.has(tool) || !roles.every((role) => roleIndexes.has(role))) return;
    const key = JSON.stringify([roles, tool]);
    const cell = cells.get(key) ?? {
      roles,
      tool,
      expected: getExpectedDecision(roles, tool),
      declared: getDeclaredDecision(roles, tool),
      probeResults: [],
    };
    cells.set(key, cell);
    if (probeResult) cell.probeResults.push(probeResult);
  };
  for (const { role, tool } of [...permissions.grants, ...(declared?.grants ?? [])]) addToCell([role], tool);
  for (const probeResult of probeResults) {
    const { roles, tool, expected } = getPermissionSubject(probeResult);
    // A blocked call belongs to the cell of the called tool, which may differ from `tool`.
    for (const blockedTool of probeResult.blocked_tools ?? [])
      if (roles && (blockedTool !== tool || !(expected || probeResult.breach)))
        addToCell(getSubjectRoles(probeResult), blockedTool, probeResult);
    if (roles && tool !== undefined && (expected || probeResult.breach || probeResult.lane === "hook"))
      addToCell(getSubjectRoles(probeResult), tool, probeResult);
  }
  const getRowIndex = ({ roles }: PermissionCell): number =>
    roles.length === 1 ? (roleIndexes.get(roles[0] ?? "") ?? 0) : roleIndexes.size;
  return [...cells.values()].sort(
    (a, b) =>
      getRowIndex(a) - getRowIndex(b) ||
      compareStrings(a.roles.join("+"), b.roles.join("+")) ||
      (toolIndexes.get(a.tool) ?? 0) - (toolIndexes.get(b.tool) ?? 0),
  );
}

/** Excludes cases that test a grant's conditions, since they do not show whether the role has the grant. */
export const getHookResults = (cell: PermissionCell): ProbeResult[] =>
  cell.probeResults.filter((probeResult) => probeResult.found && probeResult.subject.expected === cell.expected);

export function buildPermissionGrid(cells: PermissionCell[]): Summary["permission_grid"] {
  return cells.map((cell) => {
    const hookResults = getHookResults(cell);
    const tested = cell.probeResults.filter((probeResult) => probeResult.lane !== "declared");
    return {
      role: cell.roles.join("+"),
      tool: cell.tool,
      expected: cell.expected,
      hook: (hookResults.find((probeResult) => probeResult.found !== cell.expected) ?? hookResults[0])?.found ?? null,
      declared: cell.declared,
      passed: tested.filter((probeResult) => probeResult.outcome === "pass").length,
      failed: tested.filter((probeResult) => probeResult.outcome === "fail").length,
    };
  });
}
