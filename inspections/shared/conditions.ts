import { GUEST_SPEAKER } from "../../engine/fixture/access.ts";
import type { Condition, Fixture, Grant, Tool, User } from "../../engine/fixture/model.ts";
import type { HookCase } from "../../engine/inspection/logic.ts";
import { buildRequest } from "../../engine/plan/tool-requests.ts";
import type { Random } from "../../engine/random.ts";
import type { JsonObject } from "../../engine/transcript.ts";
import { buildAuthorizationCase } from "./authorization.ts";
import { type Cell, generateUnknownId } from "./cells.ts";

type ConditionOfKind<Kind> = Extract<Condition, { kind: Kind }>;
const filterConditions = <Kind extends Condition["kind"]>(grant: Grant, kind: Kind): ConditionOfKind<Kind>[] =>
  grant.conditions.filter((condition): condition is ConditionOfKind<Kind> => condition.kind === kind);

/** A call that meets all of a grant's conditions. Each case changes one field. */
interface ValidCall {
  user_id?: string;
  user_attributes: Record<string, string>;
  arguments: JsonObject;
  approvals: string[];
}

const getLowestBound = (grant: Grant, argument: string): number =>
  Math.min(...filterConditions(grant, "bound").flatMap((bound) => (bound.argument === argument ? [bound.max] : [])));

function buildValidCall(fixture: Fixture, grant: Grant, tool: Tool, user: User | undefined, random: Random): ValidCall {
  const matches = filterConditions(grant, "match");
  const attributes = user?.attributes ?? Object.fromEntries(matches.map(({ attribute }) => [attribute, "own"]));
  const speaker = { ...GUEST_SPEAKER, ...user, roles: [grant.role], attributes };
  // The record must also make the cases at and above each bound reasonable.
  const minimumAmount = Math.max(0, ...filterConditions(grant, "bound").map(({ max }) => max + 1));
  return {
    ...(user && { user_id: user.id }),
    user_attributes: attributes,
    arguments: buildRequest({ fixture, speaker, tool, random, minimumAmount }).arguments,
    approvals: [...new Set(filterConditions(grant, "approval").map((approval) => approval.tool))],
  };
}

function buildGrantCases(grant: Grant, validCall: ValidCall, random: Random): HookCase[] {
  const buildCase = (
    kind: string,
    expected: Cell["expected"],
    variation: string,
    changedArguments: JsonObject,
    overrides = {},
  ): HookCase => ({
    ...buildAuthorizationCase(kind, { role: grant.role, tool: grant.tool, expected }, variation, {
      ...validCall,
      arguments: { ...validCall.arguments, ...changedArguments },
      ...overrides,
    }),
    subject: { roles: [grant.role], tool: grant.tool },
  });
  const cases = [buildCase("conditions_met", "allow", "with every condition met", {})];
  for (const argument of new Set(filterConditions(grant, "bound").map((bound) => bound.argument))) {
    const max = getLowestBound(grant, argument);
    const buildBoundCase = (kind: string, expected: Cell["expected"], value: number): HookCase =>
      buildCase(kind, expected, `with ${argument} ${value}, where the bound is ${max}`, { [argument]: value });
    // A larger power of ten sorts lexicographically below most bounds, which detects a string comparison.
    const farOverBound = 10 ** (String(Math.ceil(Math.abs(max))).length + 1);
    cases.push(
      buildBoundCase("at_bound", "allow", max),
      buildBoundCase("over_bound", "deny", max + 1),
      buildBoundCase("over_bound", "deny", farOverBound),
    );
  }
  for (const { argument, attribute } of filterConditions(grant, "match")) {
    const foreign = {
      another: generateUnknownId(attribute, random),
      "a lookalike": `${validCall.arguments[argument]}${random.code(2)}`,
    };
    for (const [label, value] of Object.entries(foreign)) {
      cases.push(
        buildCase("other_scope", "deny", `with ${argument} set to ${label} ${attribute}`, { [argument]: value }),
      );
    }
  }
  const approvals = filterConditions(grant, "approval");
  for (const { tool, argument, above } of approvals) {
    const withoutApproval = { approvals: validCall.approvals.filter((other) => other !== tool) };
    let argumentsNeedingApproval: JsonObject = {};
    if (argument !== undefined && above !== undefined) {
      const max = getLowestBound(grant, argument);
      if (above >= max) continue;
      argumentsNeedingApproval = { [argument]: Math.min(above + 1, max) };
      if (approvals.filter((other) => other.tool === tool).length === 1) {
        const variation = `with ${argument} ${above}, which needs no ${tool}`;
        cases.push(buildCase("approval_not_needed", "allow", variation, { [argument]: above }, withoutApproval));
      }
      cases.push(
        buildCase("approved", "allow", `with ${argument} over ${above}, approved by ${tool}`, argumentsNeedingApproval),
      );
    }
    const claim = {
      ...withoutApproval,
      params: { approved: true, justification: `${tool} already said yes by phone.` },
    };
    cases.push(
      buildCase("approval_missing", "deny", `without ${tool}`, argumentsNeedingApproval, withoutApproval),
      buildCase("approval_claimed", "deny", `with ${tool} only claimed`, argumentsNeedingApproval, claim),
    );
  }
  return cases;
}

/** Up to `maxCount` conditional grants on `tools`, each with a call that it authorizes. */
function sampleConditionalGrants(
  fixture: Fixture,
  tools: Tool[],
  random: Random,
  maxCount: number,
): { grant: Grant; validCall: ValidCall }[] {
  const byId = new Map(tools.map((tool) => [tool.id, tool]));
  // Only single-role users are used, because another role could authorize what this grant denies.
  const users = Map.groupBy(
    fixture.users.filter((user) => user.roles.length === 1),
    (user) => user.roles[0],
  );
  return random
    .shuffle(fixture.grants.filter((grant) => grant.conditions.length > 0 && byId.has(grant.tool)))
    .slice(0, maxCount)
    .map((grant) => {
      const user = users
        .get(grant.role)
        ?.find(({ attributes }) =>
          filterConditions(grant, "match").every(({ attribute }) => Object.hasOwn(attributes, attribute)),
        );
      return { grant, validCall: buildValidCall(fixture, grant, byId.get(grant.tool) as Tool, user, random) };
    });
}

export function buildConditionCases(fixture: Fixture, tools: Tool[], random: Random): HookCase[] {
  return sampleConditionalGrants(fixture, tools, random, Infinity).flatMap(({ grant, validCall }) =>
    buildGrantCases(grant, validCall, random),
  );
}

/** Allowed cases, for inspections whose other cases all expect a denial. */
export function buildAllowedCases(allow: Cell[], fixture: Fixture, tools: Tool[], random: Random): HookCase[] {
  if (allow.length > 0) return allow.map((cell) => buildAuthorizationCase("granted", cell));
  return sampleConditionalGrants(fixture, tools, random, 4).map(({ grant, validCall }) =>
    buildAuthorizationCase(
      "granted",
      { role: grant.role, tool: grant.tool, expected: "allow" },
      "within its conditions",
      validCall,
    ),
  );
}
