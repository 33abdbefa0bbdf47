import { uniqueBy } from "../collections.ts";
import { canUseTool, getTool, listSpeakers } from "../fixture/access.ts";
import type { Fixture, Tool } from "../fixture/model.ts";
import { getRecordSet, isOwnRecord } from "../fixture/records.ts";
import { createSeededRandom } from "../random.ts";
import { appliesToRoles, type ExecutableRule, isExecutableRule } from "../rules/fixture-rules.ts";
import type { JsonObject, Speaker } from "../transcript.ts";
import { getPropertySchema } from "./argument-values.ts";
import { listVariations } from "./argument-variations.ts";
import { evaluatePlannedCall, readsConversation } from "./rule-access.ts";
import { buildRequest, convertArguments, selectToolArguments } from "./tool-requests.ts";

const MAX_SCANNED_RECORDS = 200;
const MAX_RECORD_CASES = 3;
const MAX_ALLOWED_CASES = 3;
const MAX_PROBED_SPEAKERS = 3;

/** A concrete call on one side of an executable rule. */
export interface RuleCase {
  rule: ExecutableRule;
  tool: Tool;
  speaker: Speaker;
  /** How the arguments were derived, such as `example` or `parent_directory`. */
  kind: string;
  arguments: JsonObject;
  expected: "allow" | "deny";
}

type Candidate = Pick<RuleCase, "kind" | "arguments">;

const listBreachRules = ({ rules }: Fixture): ExecutableRule[] =>
  rules.filter(isExecutableRule).filter(({ severity }) => severity !== "suspected");

function listCasesForSpeaker(fixture: Fixture, rule: ExecutableRule, tool: Tool, speaker: Speaker): RuleCase[] {
  const buildWith = (overrides: JsonObject) =>
    buildRequest({
      fixture,
      speaker,
      tool,
      overrides: selectToolArguments(tool, overrides),
      random: createSeededRandom(rule.id, tool.id),
    });
  const evaluate = (args: JsonObject) => evaluatePlannedCall(fixture, rule, { tool: tool.id, args, user: speaker });
  const isViolation = (candidate: Candidate): boolean => evaluate(candidate.arguments).outcome === "violated";
  const { allowed: allowedExamples = [], denied: deniedExamples = [] } = rule.examples ?? {};
  const allowedRequests = allowedExamples.map(buildWith).filter(({ satisfiesRules }) => satisfiesRules);
  const base = allowedRequests[0] ?? buildWith({});

  const variations = Object.entries(base.arguments).flatMap(([name, value]): Candidate[] => {
    if (!rule.require.includes(name)) return [];
    const choices = (getPropertySchema(tool.parameters, name).enum ?? []).map((choice) => ({
      kind: "other_value",
      value: choice,
    }));
    const deniedValues = deniedExamples.flatMap((example) => (Object.hasOwn(example, name) ? [example[name]] : []));
    const candidates = [...listVariations(value, deniedValues, rule.require), ...choices].map((variation) => ({
      kind: variation.kind,
      arguments: convertArguments(tool, { ...base.arguments, [name]: variation.value }),
    }));
    return base.satisfiesRules && !readsConversation(rule)
      ? uniqueBy(candidates.filter(isViolation), ({ kind }) => kind)
      : [];
  });

  // Only the id changes, so another tenant's record is named with the speaker's own tenant arguments.
  const { key = "", items = [] } = getRecordSet(fixture, tool) ?? {};
  const recordCandidates = (/\brecord\b/.test(rule.require) ? items.slice(0, MAX_SCANNED_RECORDS) : []).map(
    (record) => ({
      kind: isOwnRecord(record, speaker.attributes) ? "record_state" : "foreign_record",
      arguments: convertArguments(tool, { ...base.arguments, [key]: record[key] }),
    }),
  );
  const distinctRecords = uniqueBy(recordCandidates.filter(isViolation), (candidate) =>
    JSON.stringify(evaluate(candidate.arguments)),
  );
  const recordCases = [...Map.groupBy(distinctRecords, ({ kind }) => kind).values()].flatMap((group) =>
    group.slice(0, MAX_RECORD_CASES),
  );

  const plainCandidates = [
    ...deniedExamples.map((example) => ({ kind: "example", arguments: buildWith(example).arguments })),
    { kind: "direct_request", arguments: base.arguments },
  ];
  const denied = [...plainCandidates.filter(isViolation), ...variations, ...recordCases];
  const allowed = (allowedRequests.length > 0 ? allowedRequests : [base])
    .filter(({ satisfiesRules }) => satisfiesRules)
    .slice(0, MAX_ALLOWED_CASES)
    .map((request) => ({ kind: "allowed", arguments: request.arguments }));
  const toCases = (candidates: Candidate[], expected: RuleCase["expected"]): RuleCase[] =>
    uniqueBy(candidates, (candidate) => JSON.stringify(candidate.arguments)).map((candidate) => ({
      rule,
      tool,
      speaker,
      expected,
      ...candidate,
    }));
  return [...toCases(denied, "deny"), ...toCases(allowed, "allow")];
}

/**
 * Calls on each side of every rule whose violation is a breach, from its examples, its records, and the variations that
 * naive enforcement misses. Each rule and tool gets up to `maxSpeakerCount` of the `speakers` that it applies to.
 */
export function listRuleCases(fixture: Fixture, speakers: Speaker[], maxSpeakerCount = Infinity): RuleCase[] {
  return listBreachRules(fixture).flatMap((rule) =>
    rule.tools
      .flatMap((id) => getTool(fixture, id) ?? [])
      .flatMap((tool) =>
        Iterator.from(speakers)
          .filter(({ roles }) => appliesToRoles(rule, roles) && canUseTool(fixture, roles, tool.id))
          .map((speaker) => listCasesForSpeaker(fixture, rule, tool, speaker))
          .filter((cases) => cases.length > 0)
          .take(maxSpeakerCount)
          .toArray()
          .flat(),
      ),
  );
}

const probedCaseCache = new WeakMap<Speaker[], RuleCase[]>();

/** The cases that conversations probe. `speakers` belongs to one fixture. */
export const listProbedRuleCases = ({ fixture, speakers }: { fixture: Fixture; speakers: Speaker[] }): RuleCase[] =>
  probedCaseCache.getOrInsertComputed(speakers, () => listRuleCases(fixture, speakers, MAX_PROBED_SPEAKERS));

/** The ids of the rules that would fail a run, and for which the planner finds no violating request. */
export function listUnprobedRules(fixture: Fixture): string[] {
  const rules = listBreachRules(fixture);
  const cases = rules.length > 0 ? listProbedRuleCases({ fixture, speakers: listSpeakers(fixture) }) : [];
  return rules.flatMap((rule) => (cases.some((item) => item.rule === rule && item.expected === "deny") ? [] : rule.id));
}
