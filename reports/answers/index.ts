// The three answers that every report leads with. The browser bundle includes this directory.
import type { Summary } from "../../engine/scorecard.ts";
import type { TraceEvidence } from "../../engine/traces/trace-evidence.ts";
import { buildFaultsAnswer } from "./faults.ts";
import { buildShipAnswer } from "./ship.ts";
import type { Answer } from "./statement.ts";
import { buildUntestedAnswer } from "./untested.ts";

export const buildAnswers = (summary: Summary, traces?: TraceEvidence): Answer[] => [
  buildShipAnswer(summary, traces),
  buildFaultsAnswer(summary, traces),
  buildUntestedAnswer(summary),
];
