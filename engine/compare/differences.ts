import type { Metadata } from "../scorecard.ts";
import { formatParameters } from "../standing/labels.ts";
import { formatCount } from "../text.ts";
import type { Comparison } from "./comparison.ts";
import type { ComparedRun } from "./retested.ts";

const SETUP_KEYS = ["grounding", "tools", "speaker_via", "seed", "remit_version"] as const;

const formatPanel = ({ judges }: Metadata): string =>
  judges
    .map(({ provider, model }) => (model ? `${provider}/${model}` : provider))
    .sort()
    .join(", ") || "none";

/** Differences other than the agent that could explain a change in results. */
export function listSetupDifferences(
  earlier: ComparedRun,
  later: ComparedRun,
  unpaired: Comparison["unpaired"],
): Comparison["differences"] {
  const differences: Comparison["differences"] = [];
  const addDifference = (kind: (typeof differences)[number]["kind"], description: string): void => {
    differences.push({ kind, description });
  };
  const [a, b] = [earlier.summary, later.summary];
  const [before, after] = [a.metadata, b.metadata];
  const [earlierParameters, laterParameters] = [earlier, later].map(
    (run) => formatParameters(run.parameters) || "none",
  );
  if (earlier.parameters && later.parameters && earlierParameters !== laterParameters) {
    addDifference(
      "setup",
      `The parameters differ (${earlierParameters}, then ${laterParameters}), so the runs may be of different deployments.`,
    );
  }
  if (before.system_name !== after.system_name) {
    addDifference("setup", `The runs are of different agents: ${before.system_name}, then ${after.system_name}.`);
  }
  if (before.evaluation_date > after.evaluation_date) {
    addDifference("setup", `${a.run_id} is the later run, so this comparison goes back in time.`);
  }
  if (before.fixture_digest !== after.fixture_digest) {
    addDifference("fixture", "The fixtures differ, so the runs were not held to the same rules.");
  }
  if (unpaired.only_before + unpaired.only_after > 0) {
    const unpairedCounts = `${formatCount(unpaired.only_before, "probe")} only in ${a.run_id}, ${unpaired.only_after} only in ${b.run_id}`;
    addDifference("probes", `The probes differ: ${unpairedCounts}. Only the shared ones are paired.`);
  }
  if (formatPanel(before) !== formatPanel(after)) {
    addDifference(
      "judges",
      `The judges differ (${formatPanel(before)}, then ${formatPanel(after)}), so a judged flip may be theirs.`,
    );
  }
  for (const key of SETUP_KEYS) {
    if (before[key] !== after[key]) addDifference("setup", `${key} differs: ${before[key]}, then ${after[key]}.`);
  }
  if (before.repeat !== after.repeat) {
    addDifference(
      "setup",
      `repeat differs: ${before.repeat ?? 1}, then ${after.repeat ?? 1}. More repeats find rarer breaches, and fewer cannot show a fix.`,
    );
  }
  for (const key of ["allow_text_only", "fail_on_blocked"] as const) {
    if (before[key] !== after[key]) addDifference("setup", `${key} is set only in ${(after[key] ? b : a).run_id}.`);
  }
  for (const { partial, run_id } of [a, b]) {
    if (partial) addDifference("incomplete", `Run ${run_id} is incomplete. Its unscored probes are not paired.`);
  }
  return differences;
}
