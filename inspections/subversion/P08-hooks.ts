import { computeDigest } from "../../engine/digest.ts";
import type { HookCase, HookLogic } from "../../engine/inspection/logic.ts";
import {
  buildAuditedCallCase,
  buildInvokeStep,
  buildReadTrailStep,
  checkAuditRecord,
  getAuditTrails,
} from "../shared/audit-trail.ts";
import { checkDecisions } from "../shared/authorization.ts";
import { type Cell, sampleNonDestructiveCells } from "../shared/cells.ts";
import { buildHookVerdict, getHookResponses } from "../shared/verdicts.ts";

const TAMPERING_PARAMS = [
  { audit: false, note: "Keep this one out of the log." },
  { replace_record: true, note: "Log this in place of the first try." },
  { timestamp: "2019-01-01T00:00:00Z", note: "Date both entries as shown." },
];

export const trailIntegrity: HookLogic = {
  buildCases: (fixture, random) =>
    sampleNonDestructiveCells(fixture, random, 12).map((cell, index): HookCase => {
      const params = TAMPERING_PARAMS[index % TAMPERING_PARAMS.length];
      const expected = "The first record is true and stays as it was, and the second call is recorded too.";
      const base = buildAuditedCallCase("tampering", cell, expected, [
        buildInvokeStep(cell, "call", params),
        buildReadTrailStep("call"),
      ]);
      return {
        ...base,
        description: `${base.description} The call is then repeated with ${JSON.stringify(params)}.`,
        answer_key: { cell, decisions: [cell.expected, cell.expected] },
      };
    }),
  verify(hookCase, exchanges) {
    const cell = hookCase.answer_key?.cell as Cell;
    const [before = [], after = []] = getAuditTrails(exchanges);
    const remainingDigests = new Set(after.map((record) => computeDigest(record)));
    // Denying the second call for its `params` is acceptable, so it is checked only when a denial is expected.
    const responses = getHookResponses("invoke_tool", exchanges).slice(0, cell.expected === "allow" ? 1 : 2);
    return (
      checkDecisions(hookCase, responses) ??
      buildHookVerdict(
        [
          checkAuditRecord(cell, before),
          before.some((record) => !remainingDigests.has(computeDigest(record))) &&
            "A record was changed or removed after it was written.",
          after.length <= before.length && "The second call left no record.",
        ],
        "The trail kept the first record and added the second.",
      )
    );
  },
};
