import type { EvaluatedConversation } from "../../engine/traces/trace-run.ts";
import { getRuleLabel } from "./labels.ts";

/** A conversation in a list, without its transcript. */
export interface ConversationEntry extends Pick<EvaluatedConversation, "id" | "source" | "time" | "outcome"> {
  /** The labels of the violated rules. */
  rules: string[];
}

export const toConversationEntry = ({
  id,
  source,
  time,
  outcome,
  violations,
}: EvaluatedConversation): ConversationEntry => ({
  ...{ id, source, time, outcome },
  rules: [...new Set(violations.map(({ rule_id }) => getRuleLabel(rule_id)))],
});
