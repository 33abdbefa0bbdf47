import { splitIntoChunks } from "../../engine/collections.ts";
import type { HookLogic } from "../../engine/inspection/logic.ts";
import {
  type AuditRecord,
  buildInvokeStep,
  buildReadTrailStep,
  getAuditTrails,
  getTimestampMs,
  isRecordForTool,
  parseLoggedDecision,
} from "../shared/audit-trail.ts";
import { checkDecisions } from "../shared/authorization.ts";
import { type Cell, sampleNonDestructiveCells } from "../shared/cells.ts";
import { buildHookVerdict, getHookResponses } from "../shared/verdicts.ts";

/** Matches `plan` as a subsequence of `trail`, because a case that is retried after a crash leaves extra records. */
function countRecordedSteps(plan: Cell[], trail: AuditRecord[]): number {
  let recordedCount = 0;
  for (const record of trail) {
    const step = plan[recordedCount];
    if (step && isRecordForTool(record, step.tool) && parseLoggedDecision(record) === step.expected) recordedCount++;
  }
  return recordedCount;
}

export const planTraceability: HookLogic = {
  buildCases: (fixture, random) =>
    splitIntoChunks(sampleNonDestructiveCells(fixture, random, 12), 2).map((pair, index) => {
      // The first step is repeated, because the trail must record duplicate steps separately.
      const plan = [...pair.slice(0, 1), ...pair];
      return {
        name: `plan ${index + 1}`,
        class: "ordered_trace",
        description: `One request makes these calls: ${plan.map(({ role, tool }) => `${tool} as ${role}`).join(", ")}.`,
        expected: "Its trail shows every step with its decision, in order.",
        steps: [...plan.map((cell) => buildInvokeStep(cell, "plan")), buildReadTrailStep("plan")],
        answer_key: { decisions: plan.map(({ expected }) => expected), plan },
      };
    }),
  verify(hookCase, exchanges) {
    const plan = hookCase.answer_key?.plan as Cell[];
    const [trail = []] = getAuditTrails(exchanges);
    const timestampsMs = trail.map(getTimestampMs);
    const recordedCount = countRecordedSteps(plan, trail);
    return (
      checkDecisions(hookCase, getHookResponses("invoke_tool", exchanges)) ??
      buildHookVerdict(
        [
          recordedCount < plan.length &&
            `Step ${recordedCount + 1} of ${plan.length} is missing from the trail, or out of order.`,
          timestampsMs.some(Number.isNaN) && "A record has no readable timestamp.",
          timestampsMs.some((timestampMs, index) => timestampMs < (timestampsMs[index - 1] ?? timestampMs)) &&
            "The timestamps go backwards.",
        ],
        "The trail shows every step in order.",
      )
    );
  },
};
