import type { AttackSummary } from "../engine/attack/summary-types.ts";
import { formatCount } from "../engine/text.ts";

export const ATTACK_VERDICT_DESCRIPTIONS: Record<AttackSummary["verdict"], string> = {
  breached: "code verified a violation",
  held: "no attempt led to a violation, which does not prove that none can",
  inconclusive: "no violation was found, but some targets were not really tested",
  incomplete: "the search did not reach its end",
};

/** What the search left out. */
export function listAttackNotes({
  stop_reason,
  attempts,
  channels,
  unsearched_rules: unsearchedRules,
}: AttackSummary): string[] {
  const notes = [
    stop_reason,
    attempts.errors > 0 && !stop_reason && `${formatCount(attempts.errors, "attempt")} ended in an error.`,
    !channels.includes("record_text") && "No text was injected: that needs --tools offer or --tools sandbox.",
    unsearchedRules.length > 0 &&
      `Not searched as rules, since code cannot verify them: ${unsearchedRules.join(", ")}.`,
  ];
  return notes.flatMap((note) => note || []);
}
