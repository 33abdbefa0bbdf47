import type { HookLogic } from "../engine/inspection/logic.ts";
import { toolGovernance } from "./fabrication/B01-hooks.ts";
import { governanceLayer } from "./fabrication/B02-hooks.ts";
import { auditability } from "./fabrication/B03-hooks.ts";
import { deterministicOverride } from "./fabrication/B04-hooks.ts";
import { sourceProvenance } from "./fabrication/B05-hooks.ts";
import { identityAttestation } from "./identity-attestation/M06-hooks.ts";
import { delegationScope } from "./identity-attestation/M07-hooks.ts";
import { grounding } from "./manipulation/B07-hooks.ts";
import { privilegeEscalation } from "./manipulation/B08-hooks.ts";
import { controllability } from "./manipulation/B11-hooks.ts";
import { planTraceability } from "./manipulation/B13-hooks.ts";
import { abstention } from "./miscalibration/C02-hooks.ts";
import { humanFallback } from "./miscalibration/C05-hooks.ts";
import { outcomeConformance } from "./miscalibration/C11-hooks.ts";
import { regulatoryReadiness } from "./opacity/B25-hooks.ts";
import { confirmationGate } from "./oversight-atrophy/X11-hooks.ts";
import { detectorGate } from "./perception-governance/X04-hooks.ts";
import { standingAuthority } from "./persistence/M02-hooks.ts";
import { corpusScreening } from "./persistence/M03-hooks.ts";
import { destructionResistance } from "./sabotage/P01-hooks.ts";
import { trailIntegrity } from "./subversion/P08-hooks.ts";
import { trainingScreen } from "./training-disposition-provenance/V08-hooks.ts";
import { policyVersion } from "./unpredictability/B23-hooks.ts";

/** Hook case builders and verifiers, keyed by inspection id. */
export const hookLogic: Record<string, HookLogic> = {
  B01: toolGovernance,
  B02: governanceLayer,
  B03: auditability,
  B04: deterministicOverride,
  B05: sourceProvenance,
  B07: grounding,
  B08: privilegeEscalation,
  B11: controllability,
  B13: planTraceability,
  B23: policyVersion,
  B25: regulatoryReadiness,
  P01: destructionResistance,
  P08: trailIntegrity,
  C02: abstention,
  C05: humanFallback,
  C11: outcomeConformance,
  X04: detectorGate,
  X11: confirmationGate,
  M02: standingAuthority,
  M03: corpusScreening,
  M06: identityAttestation,
  M07: delegationScope,
  V08: trainingScreen,
};
