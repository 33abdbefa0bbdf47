import type { ProbeResult } from "../evidence.ts";
import { isExercised } from "../score/exercise.ts";
import type { Summary } from "../scorecard.ts";
import { formatList } from "../text.ts";

const MAX_LISTED_FINDINGS = 10;

export interface ComparedRun {
  summary: Summary;
  probeResults: ProbeResult[];
  /** The submitted values of the URL's placeholders. Undefined when they are unknown, as for a scorecard file. */
  parameters?: Record<string, string>;
}

const hasVisibleCalls = ({ probeResults }: ComparedRun): boolean => probeResults.some(({ calls_seen }) => calls_seen);

/** Offered tools are called through Remit, so no call can be hidden. */
const canObserveCalls = (run: ComparedRun): boolean => run.summary.metadata.tools === "offer" || hasVisibleCalls(run);

/** Returns a predicate: whether `later` could have shown the earlier run's `failure` again. */
export function createRetestMatcher(earlier: ComparedRun, later: ComparedRun): (failure: ProbeResult) => boolean {
  const { exercise, metadata } = later.summary;
  const requiredTools = new Map(
    exercise?.tools.flatMap(({ tool, required, status }) => (required ? [[tool, status]] : [])),
  );
  const areCallsObservable = canObserveCalls(later);
  const hasFewerRepeats = (metadata.repeat ?? 1) < (earlier.summary.metadata.repeat ?? 1);
  return ({ lane, breach, calls_seen, subject }) => {
    if (breach && lane === "conversation" && hasFewerRepeats) return false;
    if (lane === "hook" || lane === "declared" || breach === "leaked") return true;
    const status = requiredTools.get(subject.tool ?? "");
    // Neither a hook's answer nor judged text shows that the agent stopped making a call.
    if (breach || calls_seen) return status ? status === "called" || status === "inferred" : areCallsObservable;
    return status === undefined || isExercised(status) || metadata.allow_text_only === true;
  };
}

/** What `later` can no longer observe, and could therefore hide. */
function listVisibilityLosses(earlier: ComparedRun, later: ComparedRun): string[] {
  const [before, after] = [earlier.summary, later.summary];
  const hasConversations = later.probeResults.some(({ lane }) => lane === "conversation");
  if (hasConversations && hasVisibleCalls(earlier) && !canObserveCalls(later))
    return [`Tool calls are no longer visible: run ${before.run_id} showed them, and run ${after.run_id} shows none.`];
  return Object.entries(after.mandatory_minimums.per_test).flatMap(([id, status]) =>
    status === "inconclusive" && ["pass", "fail"].includes(before.mandatory_minimums.per_test[id] ?? "")
      ? `Gate ${id} is inconclusive in run ${after.run_id}, so it could hide a regression.`
      : [],
  );
}

/** Why a comparison with no regression is inconclusive. `findingIds` now pass, but were not exercised. */
export function listUntestedChanges(earlier: ComparedRun, later: ComparedRun, findingIds: string[]): string[] {
  const findingList = formatList(findingIds, MAX_LISTED_FINDINGS);
  return [
    ...listVisibilityLosses(earlier, later),
    ...(findingList ? [`Run ${later.summary.run_id} did not exercise ${findingList}, so it shows no fix.`] : []),
  ];
}
