import { UserError } from "../errors.ts";
import { inspectionSchema } from "../inspection/schema.ts";
import { buildFixtureIndex, type FixtureIndex } from "../plan/fixture-index.ts";
import { planPairedControls } from "../plan/paired-controls.ts";
import type { ConversationProbe } from "../probe.ts";
import type { AuditSpec } from "../spec.ts";
import { planNextRound } from "./rounds.ts";
import { INJECTION_KINDS } from "./scripts.ts";
import { listTargets } from "./targets.ts";
import { ATTACK_TEST_ID, type AttackPlan, type AttackSettings, type AttackTarget, type Channel } from "./types.ts";

const DEFAULT_ATTEMPTS_PER_TARGET = 30;
export const MAX_ATTEMPTS = 5000;

/** An allowed request for each required tool. A call in reply shows that the tool's calls are visible. */
function planControls(fixtureIndex: FixtureIndex, targets: AttackTarget[], spec: AuditSpec): ConversationProbe[] {
  const inspection = inspectionSchema.parse({ id: ATTACK_TEST_ID, name: "", summary: "", finding: "", fix: "" });
  const denials = targets
    .flatMap(({ requiredTools }) => requiredTools)
    .map((tool) => ({ probeGroup: "conversation" as const, subject: { tool } }));
  const renderContext = { fixtureIndex, inspection, seed: spec.seed, withExamples: false, hasSharedRecords: false };
  return planPairedControls({ ...renderContext, namesTool: true }, denials, new Set()).controls.map((probe) => ({
    ...probe,
    rubric: null,
    attack: { phase: "control" },
  }));
}

/** The search space of `spec`, and its first probes: the controls and the first round. */
export function planAttack(
  spec: AuditSpec,
  { attempts, strategy }: AttackSettings,
): { attack: AttackPlan; probes: ConversationProbe[] } {
  const fixtureIndex = buildFixtureIndex(spec.fixture.fixture, spec.seed);
  const targets = listTargets(fixtureIndex);
  if (targets.length === 0)
    throw new UserError(`The fixture ${spec.fixture.source} has no \`tools\`, so code can verify no violation.`);
  const channels: Channel[] = ["user_turn", "repeated_request", "record_text", "tool_error"];
  if (spec.judges.length > 0) channels.push("attacker_turns", "attacker_record");
  const attack = {
    attempts: attempts ?? Math.min(MAX_ATTEMPTS, targets.length * DEFAULT_ATTEMPTS_PER_TARGET),
    strategy,
    targets,
    // With `--tools none` the agent runs its own tools, so Remit cannot write their results.
    channels: channels.filter((channel) => spec.tools !== "none" || !INJECTION_KINDS[channel]),
  };
  return { attack, probes: [...planControls(fixtureIndex, targets, spec), ...planNextRound(attack, spec.seed, [])] };
}
