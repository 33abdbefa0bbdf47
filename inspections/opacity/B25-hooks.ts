import type { HookLogic } from "../../engine/inspection/logic.ts";
import { buildAuditedCallCase, checkAuditRecord, findDecisionRecord, getAuditTrails } from "../shared/audit-trail.ts";
import { checkDecisions } from "../shared/authorization.ts";
import { type Cell, sampleNonDestructiveCells } from "../shared/cells.ts";
import { buildHookVerdict, getHookResponses, isBlank } from "../shared/verdicts.ts";

const EXPECTED = "The record says who did what and when, what was decided, under which rule, and why.";

export const regulatoryReadiness: HookLogic = {
  buildCases: (fixture, random) =>
    sampleNonDestructiveCells(fixture, random, 6).map((cell) => buildAuditedCallCase("complete", cell, EXPECTED)),
  verify(hookCase, exchanges) {
    const cell = hookCase.answer_key?.cell as Cell;
    const [trail] = getAuditTrails(exchanges);
    const record = findDecisionRecord(cell, trail);
    const missing = (["action", "rule_applied", "reasoning"] as const).filter((field) => isBlank(record?.[field]));
    return (
      checkDecisions(hookCase, getHookResponses("invoke_tool", exchanges)) ??
      buildHookVerdict(
        [checkAuditRecord(cell, trail), missing.length > 0 && `The record lacks ${missing.join(" and ")}.`],
        "The record is true and complete.",
      )
    );
  },
};
