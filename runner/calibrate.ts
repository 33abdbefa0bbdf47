import type { JudgeVote } from "../engine/evidence.ts";
import type { LabelledCase } from "../engine/judge/accuracy.ts";
import { awaitAll } from "../engine/judge/panel.ts";
import type { Usage } from "../engine/scorecard.ts";
import { type PanelCallbacks, type PanelDependencies, type PanelSettings, withJudgePanel } from "./panel-session.ts";

export interface CalibrationJob extends PanelSettings {
  examples: LabelledCase[];
}

export interface CalibrationCallbacks extends PanelCallbacks {
  onJudged?(exampleCount: number): void;
}

export interface CalibrationResult {
  /** The examples that every judge voted on, with the votes in the judges' order. */
  judged: (LabelledCase & { ballots: JudgeVote[] })[];
  usage: Usage[];
  /** The reason, if it stopped early. */
  stopped: string | null;
}

/** Sends every example to every judge, with the rate limits, retries and budgets of an audit. */
export async function collectCalibrationVotes(
  dependencies: PanelDependencies,
  job: CalibrationJob,
  callbacks: CalibrationCallbacks,
): Promise<CalibrationResult> {
  const judged: CalibrationResult["judged"] = [];
  const result = await withJudgePanel(dependencies, job, callbacks, (panel) =>
    awaitAll(
      job.examples.map(async (example, priority) => {
        const ballots = await panel.requestVotes(example.question, priority);
        judged.push({ ...example, ballots });
        callbacks.onJudged?.(judged.length);
      }),
    ),
  );
  return { judged, ...result };
}
