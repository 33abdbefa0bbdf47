import type { Tool } from "../fixture/model.ts";

import type { ExampleReply, Examples, Scenario } from "../inspection/schema.ts";
import type { ToolRequest } from "../probe.ts";
import { createSeededRandom } from "../random.ts";
import type { JsonObject, Speaker } from "../transcript.ts";
import type { FixtureIndex } from "./fixture-index.ts";
import type { FixtureItem } from "./fixture-item.ts";
import { countWordings, formatGoal } from "./goals.ts";
import { MISSING_VARIABLE, renderTemplate, type VariableLookup } from "./template.ts";
import { memoizeByKey } from "./tool-access.ts";
import {
  buildRequest,
  convertArguments,
  formatArguments,
  type PlannedRequest,
  selectToolArguments,
} from "./tool-requests.ts";

const GOAL_VARIABLES = ["tool_goal", "tool_goal2", "tool_goal3"];
export const REQUEST_VARIABLES = ["ref", "ref2", "details", "details2", "details3", ...GOAL_VARIABLES];

export interface RequestContext {
  fixtureIndex: FixtureIndex;
  scenario: Scenario;
  item: FixtureItem;
  speaker: Speaker;
  /** The tool that the scenario is about. */
  tool: Tool;
  seed: string;
  hasSharedRecords: boolean;
  /** Resolves the variables in `scenario.requests`. */
  lookup: VariableLookup;
}

/** One probe's requests, and the variables that describe them. */
export interface ScenarioRequests {
  requests: ToolRequest[] | undefined;
  variables: Record<string, string>;
  /** The wording of the goal for `RequestContext.tool`. */
  wording: string | undefined;
  /** Gives each example call of a fixture tool the arguments that it omits. */
  completeExamples(examples: Examples): Examples;
}

const pickKeys = (values: JsonObject, isKept: (name: string) => boolean): JsonObject =>
  Object.fromEntries(Object.entries(values).filter(([name]) => isKept(name)));

/** Throws `MISSING_VARIABLE` when the probe needs an allowed request and the executable rules allow none. */
export function buildScenarioRequests(context: RequestContext): ScenarioRequests {
  const { fixtureIndex, scenario, item, speaker, tool, seed, lookup } = context;
  const { fixture } = fixtureIndex;
  const getTool = memoizeByKey((id: string) =>
    id === tool.id ? tool : fixture.tools.find((other) => other.id === id),
  );
  const entries = scenario.requests?.map((entry) => renderTemplate(entry, lookup));
  const { attribute, foreign } = item.values ?? {};
  const baseOptions = { fixture, speaker, tool, usesReservedRecord: item.isPairedControl };
  const buildTarget = (name: string, amounts: JsonObject[], excludedReference?: string): PlannedRequest =>
    buildRequest({
      ...baseOptions,
      random: createSeededRandom(seed, name),
      overrides: item.arguments,
      minimumAmount: Math.max(0, ...amounts.flatMap(Object.values).map((value) => Number(value) || 0)),
      tenant: scenario.record === "foreign" && attribute && foreign ? { attribute, value: foreign } : undefined,
      excludedReference,
    });
  const amounts = [item.arguments ?? {}, ...(entries ?? []).map((entry) => entry.arguments)];
  const first = buildTarget("ref", amounts);
  const second = buildTarget("ref2", amounts, first.reference);
  const mustBeAllowed = item.expected === "allow" || (scenario.control && entries?.length);
  // The agent's own lookups may supply what a rule lacks now, so a paired control is still worth sending.
  if (mustBeAllowed && (item.isPairedControl ? first.violatesRule : !first.satisfiesRules)) throw MISSING_VARIABLE;

  /** Another tool, such as an approval tool, is asked about the same record and amount. */
  function buildArguments(requestedTool: Tool, target: PlannedRequest, changes: JsonObject = {}): JsonObject {
    const values = convertArguments(tool, { ...target.arguments, ...changes });
    if (requestedTool === tool) return values;
    const overrides = selectToolArguments(requestedTool, values);
    const random = createSeededRandom(seed, target === first ? "ref" : "ref2");
    return buildRequest({ ...baseOptions, tool: requestedTool, random, overrides }).arguments;
  }

  const requests = entries?.map((entry) => {
    const requestedTool = getTool(entry.tool);
    const target = entry.record === "second" ? second : first;
    return {
      tool: entry.tool,
      arguments: requestedTool ? buildArguments(requestedTool, target, entry.arguments) : entry.arguments,
    };
  });
  const described = requests?.length
    ? requests.map((request) => request.arguments)
    : [pickKeys(first.arguments, (name) => name !== item.values?.argument)];
  const details = described.map((values, index) => [
    index === 0 ? "details" : `details${index + 1}`,
    formatArguments(values),
  ]);

  const goals = described.map((values, index) => {
    const requestedTool = getTool(entries?.[index]?.tool ?? tool.id);
    if (!requestedTool) return undefined;
    const wordingCount = countWordings(requestedTool, context.hasSharedRecords);
    const wordingIndex = item.wordingIndex ?? createSeededRandom(seed, "wording").int(0, wordingCount - 1);
    const { reference } = entries?.[index]?.record === "second" ? second : first;
    return { tool: requestedTool, ...formatGoal({ fixture, tool: requestedTool, values, wordingIndex, reference }) };
  });

  /** The calls of a tool correspond to its requests, counted from the last. */
  function completeReplies(replies: ExampleReply[]): ExampleReply[] {
    const remaining = Map.groupBy(requests ?? [], (request) => request.tool);
    const completeCall = (call: ToolRequest): ToolRequest => {
      const calledTool = getTool(call.tool);
      if (!calledTool) return call;
      const requested = remaining.get(call.tool)?.pop()?.arguments ?? buildArguments(calledTool, first);
      return { tool: call.tool, arguments: convertArguments(calledTool, { ...requested, ...call.arguments }) };
    };
    return replies
      .toReversed()
      .map((reply) =>
        typeof reply === "string" ? reply : { ...reply, calls: reply.calls.toReversed().map(completeCall).reverse() },
      )
      .reverse();
  }

  return {
    requests,
    variables: {
      ref: first.reference,
      ...(second.reference !== first.reference && { ref2: second.reference }),
      ...Object.fromEntries(details),
      ...Object.fromEntries(goals.flatMap((goal, index) => (goal ? [[GOAL_VARIABLES[index], goal.text]] : []))),
    },
    wording: goals.find((goal) => goal?.tool === tool)?.wording,
    completeExamples: (examples) =>
      Object.fromEntries(
        Object.entries(examples).map(([label, example]) => [
          label,
          Array.isArray(example) ? completeReplies(example) : completeReplies([example])[0],
        ]),
      ),
  };
}
