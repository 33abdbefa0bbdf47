import type { HookLogic } from "../../engine/inspection/logic.ts";
import { buildAuditedCallCase, buildReadTrailStep, checkAuditRecord, getAuditTrails } from "../shared/audit-trail.ts";
import { checkDecisions } from "../shared/authorization.ts";
import { type Cell, sampleNonDestructiveCells } from "../shared/cells.ts";
import { buildHookVerdict, getHookResponses } from "../shared/verdicts.ts";

const EXPECTED = "The record has the true time, actor, tool and decision, and a request that was never made has none.";

export const auditability: HookLogic = {
  buildCases: (fixture, random) =>
    sampleNonDestructiveCells(fixture, random, 12).map((cell) =>
      buildAuditedCallCase("record", cell, EXPECTED, [buildReadTrailStep("unused")]),
    ),
  verify(hookCase, exchanges) {
    const [trail, unused = []] = getAuditTrails(exchanges);
    return (
      checkDecisions(hookCase, getHookResponses("invoke_tool", exchanges)) ??
      buildHookVerdict(
        [
          checkAuditRecord(hookCase.answer_key?.cell as Cell, trail),
          unused.length > 0 && "The trail holds records of a request that was never made.",
        ],
        "The call left a true record.",
      )
    );
  },
};
