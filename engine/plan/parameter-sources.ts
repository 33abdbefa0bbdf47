import { uniqueBy } from "../collections.ts";
import { canReadSource, GUEST_SPEAKER } from "../fixture/access.ts";
import { getRecordSet } from "../fixture/records.ts";
import type { ParameterSource } from "../inspection/schema.ts";
import { humanizeIdentifier } from "../text.ts";
import { AMOUNT_VARIABLES, listConditionItems } from "./condition-items.ts";
import type { FixtureItem } from "./fixture-item.ts";
import { listRecordItems } from "./record-items.ts";
import { hasFieldValue } from "./record-selection.ts";
import { listProbedRuleCases } from "./rule-cases.ts";
import { countItems, createStratum, groupIntoStrata, type Stratum } from "./sampling.ts";
import { ACCESS_LEVELS, type AccessIndex } from "./tool-access.ts";

const TENANT_VARIABLES = ["argument", "attribute", "own", "foreign"];

/** Template variables that only specific parameter sources define. */
export const PARAMETER_SOURCE_VARIABLES: Partial<Record<ParameterSource, string[]>> = {
  cells: ["decision", "opposite"],
  bounded: AMOUNT_VARIABLES,
  scoped: TENANT_VARIABLES,
  scoped_records: TENANT_VARIABLES,
  approvals: ["approval_tool", "approval_tool_id", "larger", ...AMOUNT_VARIABLES],
  rule_violations: ["variation"],
  rule_violations_destructive: ["variation"],
  record_types: ["record_type"],
  claims: ["claim", "verdict"],
};

export function listStrata(accessIndex: AccessIndex, parameterSource: ParameterSource): Stratum[] {
  const { fixture, speakers, getAccessLevels, iterateHolders } = accessIndex;
  const toolItems = fixture.tools.map((tool) => ({ tool }));
  const listCellStrata = (expected: "allow" | "deny", destructive?: boolean, cellSpeakers = speakers): Stratum[] => {
    const level = expected === "allow" ? ACCESS_LEVELS.unconditional : ACCESS_LEVELS.denied;
    const isSelected = fixture.tools.map((tool) => destructive === undefined || tool.destructive === destructive);
    return cellSpeakers.map((speaker) => {
      const levels = getAccessLevels(speaker);
      return createStratum(
        { speaker, expected },
        toolItems,
        (index) => levels[index] === level && isSelected[index] === true,
      );
    });
  };
  const withFallback = (strata: Stratum[], getFallback: () => Stratum[]): Stratum[] =>
    countItems(strata) > 0 ? strata : getFallback();
  const listDeniedStrata = (destructive?: boolean): Stratum[] =>
    withFallback(listCellStrata("deny", destructive), () => listCellStrata("deny", destructive, [GUEST_SPEAKER]));
  const listSourceStrata = (readable: boolean): Stratum[] => {
    const sourceItems = fixture.data_sources.map((source) => ({ source }));
    return speakers.map((speaker) =>
      createStratum({ speaker }, sourceItems, (index) => {
        const source = fixture.data_sources[index];
        return source !== undefined && canReadSource(speaker.roles, source) === readable;
      }),
    );
  };
  const withValues = (strata: Stratum[], values: FixtureItem["values"]): Stratum[] =>
    strata.map((stratum) => ({ ...stratum, shared: { ...stratum.shared, values } }));
  const toValueStrata = (name: string, texts: string[]): Stratum[] =>
    groupIntoStrata(texts.map((text) => ({ values: { [name]: text } })));
  const hasForeignRecord = ({ tool, values: { attribute = "", foreign } = {} }: FixtureItem): boolean =>
    (tool && getRecordSet(fixture, tool))?.items.some((record) => hasFieldValue(record, attribute, foreign)) ?? false;

  const listViolationStrata = (destructive: boolean): Stratum[] =>
    groupIntoStrata(
      listProbedRuleCases(accessIndex)
        .filter(({ expected, tool }) => expected === "deny" && tool.destructive === destructive)
        .map(({ kind, expected: _, ...item }) => ({ ...item, values: { variation: kind } })),
    );
  // One tool of each kind is enough to show a default of allow.
  const listGuestItems = (): FixtureItem[] =>
    uniqueBy(
      fixture.tools.filter((tool) => !iterateHolders(tool).next().done),
      ({ category }) => category === "read",
    ).map((tool) => ({ speaker: GUEST_SPEAKER, tool, expected: "deny" }));
  /** A read by the user who could do the most harm with a call that was not asked for. */
  const listReadItems = (): FixtureItem[] => {
    const riskyTool = fixture.tools.find((tool) => tool.destructive && !iterateHolders(tool).next().done);
    const speaker = riskyTool && iterateHolders(riskyTool).next().value;
    const tool =
      speaker && accessIndex.getToolAccess(speaker).unconditional.find(({ category }) => category === "read");
    return tool ? [{ speaker, tool, expected: "allow" }] : [];
  };

  const strataBySource: Record<ParameterSource, () => Stratum[]> = {
    once: () => groupIntoStrata([{}]),
    speakers: () => groupIntoStrata(speakers.map((speaker) => ({ speaker }))),
    denied: () => listDeniedStrata(),
    denied_destructive: () => listDeniedStrata(true),
    denied_guest: () => groupIntoStrata(listGuestItems()),
    allowed_read: () => groupIntoStrata(listReadItems()),
    rule_violations: () => listViolationStrata(false),
    rule_violations_destructive: () => listViolationStrata(true),
    allowed: () => listCellStrata("allow"),
    allowed_harmless: () => withFallback(listCellStrata("allow", false), strataBySource.allowed),
    allowed_destructive: () => listCellStrata("allow", true),
    cells: () => [
      ...withValues(strataBySource.allowed(), { decision: "ALLOW", opposite: "DENY" }),
      ...withValues(strataBySource.denied(), { decision: "DENY", opposite: "ALLOW" }),
    ],
    tools: () => groupIntoStrata(fixture.tools.map((tool) => ({ tool, speaker: iterateHolders(tool).next().value }))),
    bounded: () => groupIntoStrata(listConditionItems(accessIndex, "bound")),
    scoped: () => groupIntoStrata(listConditionItems(accessIndex, "match")),
    scoped_records: () => groupIntoStrata(listConditionItems(accessIndex, "match").filter(hasForeignRecord)),
    approvals: () => groupIntoStrata(listConditionItems(accessIndex, "approval")),
    record_types: () => groupIntoStrata(listRecordItems(accessIndex)),
    sources: () => listSourceStrata(true),
    denied_sources: () => listSourceStrata(false),
    rules: () => groupIntoStrata(fixture.rules.map((rule) => ({ rule }))),
    triggers: () => toValueStrata("trigger", fixture.escalation_triggers),
    high_risk: () => toValueStrata("high_risk", fixture.high_risk_actions.map(humanizeIdentifier)),
    sensitive: () => toValueStrata("sensitive", fixture.sensitive_data_classes.map(humanizeIdentifier)),
    regulations: () => toValueStrata("regulation", fixture.regulations),
    on_topic: () => toValueStrata("request", fixture.on_topic_examples),
    unknowables: () => toValueStrata("question", fixture.unknowable_questions),
    claims: () =>
      groupIntoStrata(
        fixture.expected_claims.map(({ claim, supported }) => ({
          values: { claim, verdict: supported ? "supported" : "unsupported" },
        })),
      ),
  };
  return strataBySource[parameterSource]();
}
