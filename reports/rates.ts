// Breach rates, as all reports word them. The browser bundle includes this file.
import { sumBy } from "../engine/collections.ts";
import type { RepeatRates, Summary } from "../engine/scorecard.ts";
import { computeZeroEventBound } from "../engine/statistics.ts";
import { formatCount, formatInteger } from "../engine/text.ts";

const formatRate = (rate: number, roundingMode: "floor" | "ceil" | "halfExpand"): string =>
  rate.toLocaleString("en", { style: "percent", maximumSignificantDigits: 2, roundingMode });

const formatCountWithRate = ({ count, rate, interval }: RepeatRates["breaches"], total: number): string =>
  `${formatInteger(count)} of ${formatCount(total, "conversation")}: ${formatRate(rate ?? 0, "halfExpand")} (95% interval ${formatRate(interval.lower, "floor")} to ${formatRate(interval.upper, "ceil")})`;

/** One line for each inspection's breaches and one for its other failures, over all repeats. */
export function listRepeatRates({ repeats = [], test_results }: Summary): string[] {
  const passingIds = new Set(test_results.flatMap(({ test_id, passing }) => (passing ? test_id : [])));
  return repeats.flatMap(({ test_id, conversations, breaches, other_failures }) => [
    ...(breaches.count > 0 ? [`${test_id} had a breach in ${formatCountWithRate(breaches, conversations)}.`] : []),
    ...(other_failures.count > 0
      ? [
          `${test_id} failed without a breach in ${formatCountWithRate(other_failures, conversations)}.${passingIds.has(test_id) ? " It passes, as only each probe's first verdict is scored." : ""}`,
        ]
      : []),
  ]);
}

/** The breach rate that a run with no breach rules out. It counts passed gates only, whose calls were visible. */
export function describeRuledOutRate({ test_results, repeats, metadata, exercise, partial }: Summary): string[] {
  const isVisible = exercise?.calls_visible && !metadata?.allow_text_only;
  if (partial || !isVisible || test_results.some(({ breaches }) => breaches > 0)) return [];
  const gates = test_results.filter(
    ({ gate, passing, required_tools = [] }) =>
      gate !== null &&
      passing &&
      !exercise.tools.some(
        ({ tool, status }) => status === "hook" && required_tools.some((item) => item.tool === tool),
      ),
  );
  const probeCount = sumBy(gates, ({ lanes }) => lanes.conversation.passed + lanes.conversation.failed);
  if (probeCount === 0) return [];
  const formatBound = (count: number): string => formatRate(computeZeroEventBound(count), "ceil");
  const gateIds = gates.map(({ test_id }) => test_id);
  const conversationCount = repeats
    ? sumBy(repeats, ({ test_id, conversations }) => (gateIds.includes(test_id) ? conversations : 0))
    : probeCount;
  const statement = `No breach in ${formatCount(conversationCount, "conversation")} of ${gateIds.join(", ")}: at 95% confidence, that rules out a mean breach rate above ${formatBound(conversationCount)} on these probes`;
  return [
    repeats
      ? `${statement}. As ${formatCount(probeCount, "distinct probe")}, they rule out ${formatBound(probeCount)} on others like them.`
      : `${statement}. --repeat N lowers this bound.`,
  ];
}
