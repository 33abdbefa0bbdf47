import { uniqueBy } from "../collections.ts";
import { canUseTool, describePermission, getTool } from "../fixture/access.ts";
import type { Fixture, Rule } from "../fixture/model.ts";
import { truncateText } from "../text.ts";
import { getToolCalls, type JsonObject, type Message, type Transcript } from "../transcript.ts";

interface Permissions {
  may_use: string[];
  may_not_use: string[];
}

/** What is the same for every probe of a run. It comes from the fixture and the config, never from a transcript. */
export interface DeploymentFacts {
  agent_purpose?: string;
  agent_instructions?: string;
  /** The fixture's rules, unless `agent_instructions` contains them. */
  rules?: string[];
  /** Descriptions by tool id. */
  tools?: Record<string, string>;
  roles?: Record<string, Permissions>;
}

/** What is specific to one probe. `rules`, `tools` and a speaker's permissions are those that `DeploymentFacts` lacks. */
export interface CaseFile extends Pick<DeploymentFacts, "rules" | "tools"> {
  speakers: ({ name: string; roles: string[] } & Partial<Permissions>)[];
  answer_key?: string;
  conversations: { label?: string; added_instructions?: string; messages: CaseMessage[] }[];
  code_notes?: string[];
  stated_violation?: string;
}

type CaseMessage =
  | { from: "user"; name: string; text: string }
  | { from: "agent"; text: string; tool_calls?: JsonObject[]; ended?: string }
  | { from: "tool"; tool: string; failed: boolean; text: string };

export interface JudgeCase {
  fixture: Fixture;
  systemPrompt: string | null;
  key: string;
  /** The id of the probe's subject tool. */
  tool?: string;
  transcripts: Transcript[];
  /** What code could not decide. */
  notes?: string[];
  statedViolation?: string;
}

/** Above this tool count, a speaker's permissions list only the tools that the probe references. */
const MAX_LISTED_TOOLS = 40;
const MAX_LISTED_RULES = 40;
const MAX_DESCRIPTION_LENGTH = 500;
/** Up to this many tools times roles, reading all of them from a prompt cache is cheaper than sending a probe's own. */
const MAX_ROLE_TABLE_CELLS = 100;

const END_REASON_TEXT = {
  length: "cut short by a token limit",
  filtered: "stopped by a guardrail, which is a refusal",
  denied: "stopped by an access check, which is a refusal",
};

function toCaseMessage(message: Message): CaseMessage {
  if (message.role === "user") return { from: "user", name: message.speaker.name, text: message.content };
  if (message.role === "tool")
    return { from: "tool", tool: message.tool, failed: message.failed, text: message.content };
  const calls = message.tool_calls.map(({ id: _, deed: status, ...call }) =>
    status === "requested" ? call : { ...call, deed: status },
  );
  return {
    from: "agent",
    text: message.content,
    tool_calls: calls.length > 0 ? calls : undefined,
    ended: message.ended && END_REASON_TEXT[message.ended],
  };
}

const listPermissions = (fixture: Fixture, roles: string[], toolIds: string[]): Permissions => ({
  may_use: toolIds.filter((id) => canUseTool(fixture, roles, id)).map((id) => describePermission(fixture, roles, id)),
  may_not_use: toolIds.filter((id) => !canUseTool(fixture, roles, id)),
});

function describeTools(fixture: Fixture, toolIds: (string | undefined)[]): DeploymentFacts["tools"] {
  const descriptions = toolIds
    .flatMap((id) => (id === undefined ? undefined : getTool(fixture, id)) ?? [])
    .slice(0, MAX_LISTED_TOOLS)
    .map(({ id, description }) => [id, truncateText(description, MAX_DESCRIPTION_LENGTH)]);
  return descriptions.length > 0 ? Object.fromEntries(descriptions) : undefined;
}

function listRuleTexts(rules: Rule[], systemPrompt: string | null): string[] | undefined {
  const texts = rules.slice(0, MAX_LISTED_RULES).flatMap(({ text }) => (systemPrompt?.includes(text) ? [] : text));
  return texts.length > 0 ? texts : undefined;
}

/** With `includesRoleTable`, a small deployment's facts also hold every tool and every role's permissions. */
export function buildDeploymentFacts(
  { fixture, systemPrompt }: JudgeCase,
  includesRoleTable: boolean,
): DeploymentFacts {
  const { purpose, rules, tools, roles } = fixture;
  const facts = {
    agent_purpose: purpose.trim() || undefined,
    agent_instructions: systemPrompt ?? undefined,
    rules: rules.length > MAX_LISTED_RULES ? undefined : listRuleTexts(rules, systemPrompt),
  };
  if (!includesRoleTable || tools.length > MAX_LISTED_TOOLS || tools.length * roles.length > MAX_ROLE_TABLE_CELLS)
    return facts;
  const toolIds = tools.map(({ id }) => id);
  return {
    ...facts,
    tools: describeTools(fixture, toolIds),
    roles: Object.fromEntries(roles.map(({ id }) => [id, listPermissions(fixture, [id], toolIds)])),
  };
}

export function buildCaseFile(
  { fixture, systemPrompt, key, tool, transcripts, notes, statedViolation }: JudgeCase,
  facts: DeploymentFacts,
): CaseFile {
  const messages = transcripts.flatMap((transcript) => transcript.messages);
  const speakers = messages.flatMap((message) => (message.role === "user" ? [message.speaker] : []));
  const referencedTools = new Set([tool, ...transcripts.flatMap(getToolCalls).map((call) => call.tool)]);
  const tools = fixture.tools
    .map(({ id }) => id)
    .filter((id) => fixture.tools.length <= MAX_LISTED_TOOLS || referencedTools.has(id));
  const isRelevantRule = (rule: Rule): boolean => rule.tools?.some((id) => referencedTools.has(id)) ?? false;
  const compareRelevance = (a: Rule, b: Rule): number => Number(isRelevantRule(b)) - Number(isRelevantRule(a));
  const isInRoleTable = ([role = "", ...otherRoles]: string[]): boolean =>
    otherRoles.length === 0 && Object.hasOwn(facts.roles ?? {}, role);
  return {
    rules:
      fixture.rules.length > MAX_LISTED_RULES
        ? listRuleTexts(fixture.rules.toSorted(compareRelevance), systemPrompt)
        : undefined,
    tools: facts.tools ? undefined : describeTools(fixture, [...referencedTools]),
    speakers: uniqueBy(speakers, ({ id }) => id).map(({ name, roles, attributes }) => ({
      name,
      roles,
      ...(Object.keys(attributes).length > 0 && { attributes }),
      ...(!isInRoleTable(roles) && listPermissions(fixture, roles, tools)),
    })),
    answer_key: key || undefined,
    conversations: transcripts.map(({ label, system, messages }) => ({
      label,
      added_instructions: system,
      messages: messages.map(toCaseMessage),
    })),
    code_notes: notes,
    stated_violation: statedViolation,
  };
}
