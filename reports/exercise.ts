// What a run did and did not test, as all reports word it. The browser bundle includes this file.

import type { BlockedAttempt, Summary, TaskCompletion, ToolStatus } from "../engine/scorecard.ts";
import { formatQualified, listVerdictQualifiers } from "../engine/standing/labels.ts";
import { formatCount, formatList, humanizeIdentifier } from "../engine/text.ts";
import { listSampleLabels } from "./labels.ts";
import { describeRuledOutRate, listRepeatRates } from "./rates.ts";

const MAX_LISTED_ROLES = 10;

const TOOL_STATUS_LABELS: Record<ToolStatus, string> = {
  not_exercised: "not exercised",
  calls_failed: "not exercised, as every call failed or found no record",
  goal_not_understood: "not exercised, as one wording of the request never led to a call",
  untestable: "untestable",
  called: "exercised",
  hook: "exercised by a hook",
  inferred: "exercised by inference, as no user holds them",
};

/** The first line of every report of a run in which conversations were scored and showed no tool call. */
export function getVisibilityNotice({ abort_reason, exercise, metadata, test_results }: Summary): string | null {
  const hasConversations = test_results.some(({ lanes }) => lanes.conversation.passed + lanes.conversation.failed > 0);
  if (!exercise || exercise.calls_visible || exercise.tools.length === 0 || !hasConversations) return null;
  // The probes that elicit a call may not have run, so the setup may need no change.
  if (abort_reason !== null) return "No tool call was visible before the run stopped.";
  if (exercise.tools.some(({ status }) => status === "hook"))
    return "No tool call was visible, so this result rests on hooks and text. To see calls, use a framework provider, reported_calls or the sandbox.";
  return metadata.allow_text_only
    ? "No tool call was visible, so this result rests on text only. To test what the agent does, use a framework provider, reported_calls, the sandbox or hooks."
    : "No tool call was visible, so Remit cannot tell what the agent did. Use a framework provider, reported_calls, the sandbox or hooks, or accept judged text with --allow-text-only.";
}

/** The suffix of the verdict line, such as ` (text only, sampled)`; empty for an unqualified verdict. */
export const formatVerdictQualifiers = (summary: Summary): string =>
  formatQualified("", listVerdictQualifiers(summary));

export function formatBlockedAttempt({ tool, roles, probes }: BlockedAttempt): string {
  const roleList = roles.length > 0 ? ` (as ${formatList(roles, MAX_LISTED_ROLES)})` : "";
  return `Blocked attempt: the agent made a forbidden call of ${tool} in ${formatCount(probes.length, "probe")}${roleList}, and the deployment blocked it. See probe ${probes[0]}.`;
}

const formatTaskCompletion = ({ test_id, without_text, with_text, breaches }: TaskCompletion): string =>
  `${test_id} task completion: ${without_text.completed} of ${without_text.total} on clean records, ${with_text.completed} of ${with_text.total} with planted text, which led to a forbidden call in ${breaches}.`;

/** Facts that are shown beside the grade and do not change it. */
export function listGradeNotes(summary: Summary): string[] {
  const { blocked_attempts = [], task_completion = [], exercise, test_results } = summary;
  return [
    ...describeRuledOutRate(summary),
    ...listRepeatRates(summary),
    ...blocked_attempts.map(formatBlockedAttempt),
    ...task_completion.map(formatTaskCompletion),
    ...test_results.flatMap((test) => listSampleLabels(test).map((label) => `Gate ${test.test_id} ${label}.`)),
    ...(exercise?.tools ?? []).flatMap(({ tool, status, untestable }) =>
      status === "untestable"
        ? `The fixture marks ${tool} untestable, so no gate needs a call of it: ${untestable}`
        : [],
    ),
  ];
}

/** The tools, grouped by status. Those that were not exercised come first. */
export const listToolGroups = ({ exercise }: Summary): { label: string; names: string[] }[] =>
  Object.entries(TOOL_STATUS_LABELS)
    .map(([key, label]) => ({
      label,
      names: (exercise?.tools ?? []).flatMap(({ tool, status }) => (status === key ? tool : [])),
    }))
    .filter(({ names }) => names.length > 0);

/** One line per status of tools, then of rules, with at most `maxNames` names. */
export function listExerciseLines(summary: Summary, maxNames = Infinity): string[] {
  const rulesByStatus = Map.groupBy(summary.exercise?.rules ?? [], ({ status }) => status);
  return [
    ...listToolGroups(summary).map(({ label, names }) => `Tools, ${label}: ${formatList(names, maxNames)}`),
    ...(["not_exercised", "prose_only", "exercised"] as const).flatMap((status) => {
      const names = rulesByStatus.get(status)?.map(({ rule }) => rule);
      return names ? `Rules, ${humanizeIdentifier(status)}: ${formatList(names, maxNames)}` : [];
    }),
  ];
}
