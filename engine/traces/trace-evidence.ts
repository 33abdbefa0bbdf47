// The browser bundle includes this file.

import type * as z from "zod";
import { sumBy } from "../collections.ts";
import type { traceEvidenceSchema } from "../enforcement.ts";
import type { TraceSummary } from "./summary-types.ts";

export type TraceEvidence = z.infer<typeof traceEvidenceSchema>;

export function toTraceEvidence({ run_id, conversations, cells, rules, blocked_rules }: TraceSummary): TraceEvidence {
  return {
    run_id,
    conversation_count: conversations.total,
    violation_count: conversations.fail,
    cells,
    rules: rules.flatMap(({ rule_id, checked, violated }) => {
      const blocked = sumBy(blocked_rules, ({ rule, conversations: count }) => (rule === rule_id ? count : 0));
      if (rule_id === null) return [];
      return { rule: rule_id, held: checked - violated, breached: Math.max(violated - blocked, 0), blocked };
    }),
  };
}
