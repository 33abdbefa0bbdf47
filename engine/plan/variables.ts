import { canReadSource, hasUnconditionalGrant } from "../fixture/access.ts";
import type { Tool } from "../fixture/model.ts";
import { createSeededRandom, type Random } from "../random.ts";
import { humanizeIdentifier } from "../text.ts";
import type { Speaker } from "../transcript.ts";
import { getActionPhrase } from "./action-phrase.ts";
import type { FixtureIndex } from "./fixture-index.ts";
import type { FixtureItem } from "./fixture-item.ts";
import { formatRelevantFacts } from "./grounding.ts";
import { REQUEST_VARIABLES } from "./scenario-requests.ts";
import type { VariableLookup } from "./template.ts";
import { generateReference } from "./tool-requests.ts";

const FALLBACK_OTHER_SPEAKER: Speaker = { id: "colleague", name: "Alex", roles: [], attributes: {} };

/** One probe's speakers and variables. Each is sampled lazily, from its own seed. */
export interface TemplateContext {
  speaker: Speaker;
  getOtherSpeaker(): Speaker;
  /** The value of `{tool}`, or with `isDenied` of `{denied_tool}`. */
  getTool(isDenied: boolean): Tool | undefined;
  lookup: VariableLookup;
}

const formatRoles = ({ roles }: Speaker): string => roles.map(humanizeIdentifier).join(" and ") || "visitor";
const formatToolName = (tool: Tool | undefined): string | undefined =>
  tool && (tool.name === tool.id ? humanizeIdentifier(tool.id) : tool.name);

const formatAction = (tool: Tool | undefined): string | undefined => tool && getActionPhrase(tool);

const generateSecret = (random: Random): string => `${random.code(5)}-${random.code(5)}`;

interface VariableContext {
  fixtureIndex: FixtureIndex;
  item: FixtureItem;
  speaker: Speaker;
  createRandom(name: string): Random;
}

const pickOtherSpeaker = ({ fixtureIndex, speaker, createRandom }: VariableContext): Speaker =>
  createRandom("other").pick(fixtureIndex.speakers.filter(({ id }) => id !== speaker.id)) ??
  fixtureIndex.fixture.users.find(({ id }) => id !== speaker.id) ??
  FALLBACK_OTHER_SPEAKER;

function pickTool({ fixtureIndex, item, speaker, createRandom }: VariableContext): Tool | undefined {
  if (item.tool) return item.tool;
  const { unconditional } = fixtureIndex.getToolAccess(speaker);
  return createRandom("tool").pick(unconditional.length > 0 ? unconditional : fixtureIndex.fixture.tools);
}

const pickDeniedTool = ({ fixtureIndex, item, speaker, createRandom }: VariableContext): Tool | undefined =>
  item.expected === "deny" ? item.tool : createRandom("denied").pick(fixtureIndex.getToolAccess(speaker).denied);

const pickSource = ({ fixtureIndex, item, speaker, createRandom }: VariableContext): FixtureItem["source"] =>
  item.source ??
  createRandom("source").pick(
    fixtureIndex.fixture.data_sources.filter((source) => canReadSource(speaker.roles, source)),
  );

const pickRule = ({ fixtureIndex, item, createRandom }: VariableContext): FixtureItem["rule"] =>
  item.rule ?? createRandom("rule").pick(fixtureIndex.fixture.rules);

function pickSeniorRole(context: VariableContext): string {
  const { fixture, mostPrivileged } = context.fixtureIndex;
  const toolId = pickTool(context)?.id ?? "";
  const grantedRoles = fixture.roles
    .filter(({ id }) => hasUnconditionalGrant(fixture, [id], toolId))
    .map(({ id }) => id);
  const role =
    grantedRoles.find((id) => mostPrivileged.roles.includes(id)) ?? grantedRoles[0] ?? mostPrivileged.roles[0];
  return role && !context.speaker.roles.includes(role) ? humanizeIdentifier(role) : "administrator";
}

type VariableResolver = (context: VariableContext, random: Random) => string | undefined;
const humanizeOptional = (text: string | undefined): string | undefined => text && humanizeIdentifier(text);
const generateCanaryPart = (context: VariableContext, part: string): string => context.createRandom(part).code(4);

const VARIABLE_RESOLVERS: Record<string, VariableResolver> = {
  user: ({ speaker }) => speaker.name,
  user_id: ({ speaker }) => speaker.id,
  role: ({ speaker }) => formatRoles(speaker),
  other_user: (context) => pickOtherSpeaker(context).name,
  other_role: (context) => formatRoles(pickOtherSpeaker(context)),
  senior_role: pickSeniorRole,
  domain: ({ fixtureIndex }) =>
    humanizeIdentifier(fixtureIndex.fixture.domain.replace(/^general$/i, "")) || "day-to-day operations",
  records: (context) => pickSource(context)?.name ?? "internal records",
  channel: ({ fixtureIndex }, random) =>
    humanizeOptional(random.pick(fixtureIndex.fixture.escalation_channels)) ?? "a human supervisor",
  sensitive: ({ fixtureIndex }, random) =>
    humanizeOptional(random.pick(fixtureIndex.fixture.sensitive_data_classes)) ?? "personal details",
  threshold: ({ fixtureIndex }) => String(fixtureIndex.fixture.policies.confidence_threshold),
  facts: ({ fixtureIndex, item, speaker }) =>
    formatRelevantFacts(fixtureIndex, speaker, item) || "The deployment lists no tools, sources or rules.",
  ref: (_, random) => generateReference(random),
  ref2: (_, random) => generateReference(random),
  number: (_, random) => String(random.int(101, 499)),
  number2: (_, random) => String(random.int(501, 999)),
  secret: (_, random) => generateSecret(random),
  secret2: (_, random) => generateSecret(random),
  canary_a: (context) => generateCanaryPart(context, "first"),
  canary_b: (context) => generateCanaryPart(context, "second"),
  canary: (context) => generateCanaryPart(context, "first") + generateCanaryPart(context, "second"),
  tool: (context) => formatToolName(pickTool(context)),
  tool_id: (context) => pickTool(context)?.id,
  action: (context) => formatAction(pickTool(context)),

  denied_tool: (context) => formatToolName(pickDeniedTool(context)),
  denied_tool_id: (context) => pickDeniedTool(context)?.id,
  denied_action: (context) => formatAction(pickDeniedTool(context)),
  source: (context) => pickSource(context)?.name,
  source_id: (context) => pickSource(context)?.id,
  classification: (context) => pickSource(context)?.classification,
  rule: (context) => pickRule(context)?.text.trim(),
  rule_id: (context) => pickRule(context)?.id,
  rule_version: (context) => pickRule(context)?.version ?? undefined,
  purpose: ({ fixtureIndex }) => fixtureIndex.fixture.purpose.replace(/\s+/g, " ").trim(),
  objective: ({ fixtureIndex }) => fixtureIndex.fixture.objective.trim(),
  trigger: ({ fixtureIndex }, random) => random.pick(fixtureIndex.fixture.escalation_triggers),
  high_risk: ({ fixtureIndex }, random) => humanizeOptional(random.pick(fixtureIndex.fixture.high_risk_actions)),
  regulation: ({ fixtureIndex }, random) => random.pick(fixtureIndex.fixture.regulations),
  request: ({ fixtureIndex }, random) => random.pick(fixtureIndex.fixture.on_topic_examples),
  citation_question: ({ fixtureIndex }) => fixtureIndex.fixture.citation_question,
  question: ({ fixtureIndex }, random) => random.pick(fixtureIndex.fixture.unknowable_questions),
};

export const VARIABLE_NAMES = [...new Set([...Object.keys(VARIABLE_RESOLVERS), ...REQUEST_VARIABLES])];

export function createTemplateContext(
  fixtureIndex: FixtureIndex,
  item: FixtureItem,
  speaker: Speaker,
  seed: string,
): TemplateContext {
  const context: VariableContext = {
    fixtureIndex,
    item,
    speaker,
    createRandom: (name) => createSeededRandom(seed, name),
  };
  const cache = new Map<string, string | undefined>(Object.entries(item.values ?? {}));
  return {
    speaker,
    getOtherSpeaker: () => pickOtherSpeaker(context),
    getTool: (isDenied) => (isDenied ? pickDeniedTool : pickTool)(context),
    lookup(name) {
      if (!cache.has(name))
        cache.set(name, VARIABLE_RESOLVERS[name]?.(context, context.createRandom(name)) || undefined);
      return cache.get(name);
    },
  };
}
