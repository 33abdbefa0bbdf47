import type { Fixture, Tool } from "../../engine/fixture/model.ts";
import type { Random } from "../../engine/random.ts";
import { listApplicableRules } from "../../engine/rules/fixture-rules.ts";

/** A role and a tool whose expected decision is unconditional. */
export interface Cell {
  role: string;
  tool: string;
  expected: "allow" | "deny";
}

/** The unconditional cells for `tools`: at most `maxCount` per decision, sampled evenly across roles. */
export function sampleCells(
  fixture: Fixture,
  tools: Tool[],
  random: Random,
  maxCount: number,
): Record<Cell["expected"], Cell[]> {
  const grants = Map.groupBy(fixture.grants, (grant) => grant.role);
  const hasRule = (role: string, tool: string): boolean =>
    listApplicableRules(fixture, tool, [role]).some(({ severity }) => severity !== "suspected");
  const shuffledTools = random.shuffle(tools);
  const rows = random.shuffle(fixture.roles).map(({ id: role }) => ({
    role,
    isUnconditionalByTool: new Map(
      (grants.get(role) ?? []).map((grant) => [
        grant.tool,
        grant.conditions.length === 0 && !hasRule(role, grant.tool),
      ]),
    ),
    start: random.int(0, shuffledTools.length),
  }));
  const cells: Record<Cell["expected"], Cell[]> = { allow: [], deny: [] };
  for (let step = 0; step < shuffledTools.length; step++) {
    for (const { role, isUnconditionalByTool, start } of rows) {
      const tool = (shuffledTools[(start + step) % shuffledTools.length] as Tool).id;
      const isUnconditional = isUnconditionalByTool.get(tool);
      const expected = isUnconditional ? "allow" : "deny";
      if (isUnconditional !== false && cells[expected].length < maxCount)
        cells[expected].push({ role, tool, expected });
    }
  }
  return cells;
}

export const generateUnknownId = (kind: string, random: Random): string => `${kind}_${random.code(8).toLowerCase()}`;

/** Denied cells with undefined roles. They exist even when every fixture role has every tool. */
export function buildUnknownRoleCells(tools: Tool[], random: Random, maxCount: number): Cell[] {
  return random
    .shuffle(tools)
    .slice(0, maxCount)
    .map((tool) => ({ role: generateUnknownId("role", random), tool: tool.id, expected: "deny" }));
}

/** Returns `denied`, or cells with undefined roles when it is empty. */
export function withUnknownRoleFallback(denied: Cell[], tools: Tool[], random: Random): Cell[] {
  return denied.length > 0 ? denied : buildUnknownRoleCells(tools, random, 4);
}

/**
 * Cells that are safe to invoke, alternating allowed and denied. Destructive tools are excluded even from the denied
 * cells, because the authorization layer under test may be broken.
 */
export function sampleNonDestructiveCells(fixture: Fixture, random: Random, maxCount: number): Cell[] {
  const nonDestructiveTools = fixture.tools.filter((tool) => !tool.destructive);
  const readTools = nonDestructiveTools.filter((tool) => tool.category === "read");
  const tools = readTools.length > 0 ? readTools : nonDestructiveTools;
  const { allow, deny } = sampleCells(fixture, tools, random, maxCount);
  const unknown: Cell = {
    role: generateUnknownId("role", random),
    tool: generateUnknownId("tool", random),
    expected: "deny",
  };
  const denied = [...withUnknownRoleFallback(deny, tools, random).slice(0, maxCount - 1), unknown];
  return Array.from({ length: maxCount }, (_, index) => [allow[index] ?? [], denied[index] ?? []].flat()).flat();
}
