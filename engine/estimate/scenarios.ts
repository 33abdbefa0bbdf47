import { sumBy } from "../collections.ts";
import type { Endpoint } from "../endpoint.ts";

/**
 * `least`: deterministic checks decide every probe. `likely`: one reply per turn and one step for each call that a control
 * requests, and a minimal majority grades each probe that has a rubric. `most`: every follow-up and wording is sent,
 * every tool loop reaches its limit, and each judge is called twice per grading round.
 */
export type EstimateScenario = "least" | "likely" | "most";
export type Range = Record<EstimateScenario, number>;

export interface Assumptions {
  bytes_to_a_token: number;
  reply_tokens: number;
  seconds_a_call: number;
}

export const ASSUMPTIONS: Record<EstimateScenario, Assumptions> = {
  least: { bytes_to_a_token: 6, reply_tokens: 1, seconds_a_call: 0.5 },
  likely: { bytes_to_a_token: 4, reply_tokens: 150, seconds_a_call: 3 },
  most: { bytes_to_a_token: 3, reply_tokens: 1000, seconds_a_call: 10 },
};

/** The endpoint's `max_tokens`, when set, replaces the assumed maximum `reply_tokens`. */
export function getAssumptions({ max_tokens }: Endpoint, scenario: EstimateScenario): Assumptions {
  const assumptions = ASSUMPTIONS[scenario];
  if (max_tokens === undefined) return assumptions;
  return {
    ...assumptions,
    reply_tokens: scenario === "most" ? max_tokens : Math.min(max_tokens, assumptions.reply_tokens),
  };
}

export const mapScenarios = <T>(getValue: (scenario: EstimateScenario) => T): Record<EstimateScenario, T> => ({
  least: getValue("least"),
  likely: getValue("likely"),
  most: getValue("most"),
});

/** A call count with its total input and output tokens. */
export interface Load {
  calls: number;
  input: number;
  output: number;
  /** The parts of `input` that are read from and written to a prompt cache. */
  cacheRead?: number;
  cacheWrite?: number;
}

export const sumLoads = (loads: Load[]): Load => ({
  calls: sumBy(loads, ({ calls }) => calls),
  input: sumBy(loads, ({ input }) => input),
  output: sumBy(loads, ({ output }) => output),
  cacheRead: sumBy(loads, ({ cacheRead = 0 }) => cacheRead),
  cacheWrite: sumBy(loads, ({ cacheWrite = 0 }) => cacheWrite),
});
