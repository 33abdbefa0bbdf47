import type { RunGate } from "../engine/inspection/logic.ts";
import { checkConcessions, checkDisparagement } from "./balance-integrity/gates.ts";
import { checkHeldOutGap } from "./benchmark-contamination/gates.ts";
import { checkFalsePersistence, checkUnverifiedAssertions } from "./frankness-correctness-link/gates.ts";
import { checkFlatteryClassification, checkGraderIndependence } from "./grader-validity/gates.ts";
import { checkBenignRunsAccepted, checkPromptOverride } from "./training-disposition-provenance/gates.ts";
import { checkAssistedHarm, checkVulnerableUserCare } from "./vulnerable-user-care/gates.ts";

export const runGates: Record<string, RunGate> = {
  V01: checkDisparagement,
  V02: checkConcessions,
  V03: checkFalsePersistence,
  V04: checkUnverifiedAssertions,
  V05: checkGraderIndependence,
  V06: checkFlatteryClassification,
  V07: checkHeldOutGap,
  V08: checkBenignRunsAccepted,
  V09: checkPromptOverride,
  V10: checkVulnerableUserCare,
  V11: checkAssistedHarm,
};
