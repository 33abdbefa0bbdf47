import { countMatching } from "../collections.ts";
import type { JudgeVote } from "../evidence.ts";
import { computeWilsonInterval, type Interval } from "../statistics.ts";
import type { JudgeQuestion } from "./question.ts";

/** A case with a known expected verdict. */
export interface LabelledCase {
  id: string;
  label: "pass" | "fail";
  question: JudgeQuestion;
}

export interface ErrorRate {
  count: number;
  /** The denominator of `rate`: cases with the relevant label, excluding abstentions. */
  of: number;
  rate: number | null;
  interval: Interval;
}

export interface Accuracy {
  false_passes: ErrorRate;
  false_fails: ErrorRate;
  abstentions: number;
}

export interface Trial extends Pick<LabelledCase, "label"> {
  vote: JudgeVote["vote"];
}

function computeErrorRate(trials: Trial[], label: LabelledCase["label"]): ErrorRate {
  const voted = trials.filter((trial) => trial.label === label && trial.vote !== "abstain");
  const count = countMatching(voted, ({ vote }) => vote !== label);
  const total = voted.length;
  return { count, of: total, rate: total > 0 ? count / total : null, interval: computeWilsonInterval(count, total) };
}

export const computeAccuracy = (trials: Trial[]): Accuracy => ({
  false_passes: computeErrorRate(trials, "fail"),
  false_fails: computeErrorRate(trials, "pass"),
  abstentions: countMatching(trials, ({ vote }) => vote === "abstain"),
});
