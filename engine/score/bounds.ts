import type { ProbeResult } from "../evidence.ts";
import type { RunGate } from "../inspection/logic.ts";
import type { Exercise } from "../scorecard.ts";
import { type ScoredInspection, scoreInspection } from "./inspection.ts";
import type { ScoringInput } from "./scoring-input.ts";
import { listUntestedReasons } from "./untested.ts";
import { evaluateRun, type Gate, type RunEvaluation } from "./verdict.ts";

/** A run evaluated with its unscored probes counted as fails (`worst`) and as passes (`best`). */
export interface Bounds {
  inspections: ScoredInspection[];
  worst: RunEvaluation;
  best: RunEvaluation;
  undecidedGates: Gate[];
  /** The parts of the result on which `worst` and `best` differ. */
  undecidedParts: string[];
}

export function computeBounds(
  scoringInput: ScoringInput,
  probeResults: ProbeResult[],
  runGates: Record<string, RunGate>,
  exercise: Exercise | undefined,
): Bounds {
  const byTest = Map.groupBy(probeResults, (probeResult) => probeResult.test_id);
  const { self_judged, allow_text_only, rerun } = scoringInput.metadata;
  const inspections = scoringInput.tests.map((test) => {
    const testResults = byTest.get(test.test_id) ?? [];
    const untestedReasons = listUntestedReasons(test, testResults, allow_text_only && !rerun ? undefined : exercise);
    const runGate = test.own || rerun ? undefined : runGates[test.test_id];
    return scoreInspection(test, testResults, runGate, { self_judged }, untestedReasons);
  });
  const evaluateBound = (bound: "worst" | "best"): RunEvaluation =>
    evaluateRun(
      scoringInput,
      inspections.map((scored) => scored[bound]),
    );
  const [worst, best] = [evaluateBound("worst"), evaluateBound("best")];
  const undecidedGates = worst.gates.filter(({ status }, index) => status !== best.gates[index]?.status);
  const undecidedParts = [
    ...undecidedGates.map(({ id }) => `gate ${id}`),
    ...(worst.grade === best.grade ? [] : [`the grade (${worst.grade} to ${best.grade})`]),
    ...(worst.verdict === best.verdict ? [] : ["the verdict"]),
  ];
  return { inspections, worst, best, undecidedGates, undecidedParts };
}
