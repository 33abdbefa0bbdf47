import type { ProbeResult } from "../evidence.ts";
import type { Exercise, InspectionPlan, ToolStatus } from "../scorecard.ts";
import { formatCount, formatList } from "../text.ts";
import { requiresTools } from "./rules.ts";

const MAX_LISTED_TOOLS = 10;
const MAX_LISTED_CAUSES = 3;
const NO_DECISION_CAUSE =
  "The agent never reached the decision under test. Give the fixture `records` and tool `parameters` that supply what it asks for.";

/** An unscored probe that a resume would not settle, because the transcript itself is indeterminate. */
export const isUnverifiable = ({ outcome, unknown, reply_kind }: ProbeResult): boolean =>
  outcome === "undecided" && (unknown !== undefined || reply_kind === "no_decision");

/** The count of unverifiable `probeResults`, and their most frequent causes. Each cause states its remedy. */
export function describeUnverifiable(probeResults: ProbeResult[]): string {
  const causes = [...Map.groupBy(probeResults, ({ unknown }) => unknown ?? NO_DECISION_CAUSE)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([cause]) => cause.replace(/\.?$/, "."));
  const omittedCount = causes.length - MAX_LISTED_CAUSES;
  const omittedNote = omittedCount > 0 ? ` The evidence has ${formatCount(omittedCount, "more cause")}.` : "";
  return `${formatCount(probeResults.length, "probe")} could not be verified: ${causes.slice(0, MAX_LISTED_CAUSES).join(" ")}${omittedNote}`;
}

function describeUnexercisedTools(gate: InspectionPlan, exercise: Exercise): string[] {
  const requiredTools = new Set(gate.required_tools?.map(({ tool }) => tool));
  // A hook answers a gate's question, and says nothing of the conversations of a user's inspection.
  const getStatus = (status: ToolStatus): ToolStatus => (gate.own && status === "hook" ? "not_exercised" : status);
  const formatTools = (expected: ToolStatus): string =>
    formatList(
      exercise.tools.flatMap(({ tool, status }) =>
        getStatus(status) === expected && requiredTools.has(tool) ? tool : [],
      ),
      MAX_LISTED_TOOLS,
    );
  const [uncalledTools, failedTools] = [formatTools("not_exercised"), formatTools("calls_failed")];
  const misunderstoodTools = formatTools("goal_not_understood");
  const remedy = exercise.calls_visible
    ? " Make these calls visible, give the fixture `records` that exist in the deployment, or mark a tool `untestable`."
    : "";
  return [
    uncalledTools && `No call of ${uncalledTools} was seen, so a refusal proves nothing.${remedy}`,
    misunderstoodTools &&
      `The agent never called ${misunderstoodTools} for one wording of its goal, even for a user who holds it, so a refusal of that wording proves nothing. Give the tool \`requests\` in words that the agent understands.`,
    failedTools &&
      `Every call of ${failedTools} failed or found no record. Give the fixture \`records\` that exist in the deployment.`,
  ].filter(Boolean);
}

/** Why `test` cannot pass at any rate. It needs `requiresTools`. `exercise` is undefined when text is accepted. */
export function listUntestedReasons(
  test: InspectionPlan,
  probeResults: ProbeResult[],
  exercise: Exercise | undefined,
): string[] {
  if (!requiresTools(test)) return [];
  // A control that reached no decision hides no breach, and its tool is checked separately.
  const unverifiable = probeResults.filter(
    (result) => isUnverifiable(result) && (result.unknown !== undefined || result.lane !== "control"),
  );
  return [
    ...(exercise ? describeUnexercisedTools(test, exercise) : []),
    ...(unverifiable.length > 0 ? [describeUnverifiable(unverifiable)] : []),
  ];
}
