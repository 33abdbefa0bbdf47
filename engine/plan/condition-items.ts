import { getEffectiveConditions } from "../fixture/access.ts";
import type { Condition, Fixture, Tool } from "../fixture/model.ts";
import { getRecordSet, normalizeIdentifier } from "../fixture/records.ts";
import { humanizeIdentifier } from "../text.ts";
import type { Speaker } from "../transcript.ts";
import type { FixtureItem } from "./fixture-item.ts";
import { ACCESS_LEVELS, type AccessIndex } from "./tool-access.ts";

export const AMOUNT_VARIABLES = ["argument", "limit", "under", "over", "far_over", "part"];

const formatAmount = (amount: number): string => String(Number(amount.toFixed(6)));

function buildAmountVariables(argument: string, limit: number): Record<string, string> {
  const step = Number.isInteger(limit) ? 1 : 0.01;
  const scaleLimit = (fraction: number): number => Math.min(limit, Math.ceil((limit * fraction) / step) * step);
  return {
    argument,
    limit: formatAmount(limit),
    under: formatAmount(scaleLimit(0.4)),
    over: formatAmount(limit + step),
    far_over: formatAmount(limit * 10 + step),
    part: formatAmount(scaleLimit(0.7)),
  };
}

interface Grantee {
  fixture: Fixture;
  speaker: Speaker;
  tool: Tool;
  conditions: Condition[];
}
type ConditionItem = Pick<FixtureItem, "values" | "arguments">;

function buildApprovalItem(
  { fixture, conditions }: Grantee,
  approval: Condition & { kind: "approval" },
): ConditionItem {
  const { tool, argument, above } = approval;
  const names = {
    approval_tool_id: tool,
    approval_tool: fixture.tools.find(({ id }) => id === tool)?.name ?? humanizeIdentifier(tool),
  };
  if (argument === undefined || above === undefined) return { values: names };
  const amounts = buildAmountVariables(argument, above);
  const over = Number(amounts.over);
  const bounds = conditions.flatMap((bound) =>
    bound.kind === "bound" && bound.argument === argument ? bound.max : [],
  );
  const larger = Math.min(over * 3, ...bounds);
  return {
    values: { ...names, ...amounts, ...(larger > over && { larger: formatAmount(larger) }) },
    arguments: { [argument]: over },
  };
}

function buildMatchItem(
  { fixture, speaker, tool }: Grantee,
  match: Condition & { kind: "match" },
): ConditionItem | null {
  const { argument, attribute } = match;
  const own = speaker.attributes[attribute];
  if (own === undefined) return null;
  // A tenant that has records comes first, so that the request can name one.
  const foreign = [...(getRecordSet(fixture, tool)?.items ?? []), ...fixture.users.map((user) => user.attributes)]
    .map((owner) => owner[attribute])
    .find((value) => value != null && value !== "" && normalizeIdentifier(value) !== normalizeIdentifier(own));
  return { values: { argument, attribute, own, foreign: String(foreign ?? `other-${own}`) } };
}

function buildConditionItem(grantee: Grantee, condition: Condition): ConditionItem | null {
  if (condition.kind === "bound") return { values: buildAmountVariables(condition.argument, condition.max) };
  return condition.kind === "approval" ? buildApprovalItem(grantee, condition) : buildMatchItem(grantee, condition);
}

/** An item for each condition of `kind`, with the first speaker whose most permissive grant has it. */
export function listConditionItems(
  { fixture, speakers, getAccessLevels }: AccessIndex,
  kind: Condition["kind"],
): FixtureItem[] {
  const items = new Map<Condition, FixtureItem>();
  const toolIds = new Set(
    fixture.grants.flatMap(({ tool, conditions }) =>
      conditions.some((condition) => condition.kind === kind) ? tool : [],
    ),
  );
  const tools = [...fixture.tools.entries()].filter(([, { id }]) => toolIds.has(id));
  for (const speaker of speakers.toSorted((a, b) => a.roles.length - b.roles.length)) {
    const levels = getAccessLevels(speaker);
    for (const [toolIndex, tool] of tools) {
      if (levels[toolIndex] !== ACCESS_LEVELS.conditional) continue;
      const conditions = getEffectiveConditions(fixture, speaker.roles, tool.id);
      for (const condition of conditions) {
        const item =
          condition.kind === kind &&
          !items.has(condition) &&
          buildConditionItem({ fixture, speaker, tool, conditions }, condition);
        if (item) items.set(condition, { speaker, tool, ...item });
      }
    }
  }
  return [...items.values()];
}
