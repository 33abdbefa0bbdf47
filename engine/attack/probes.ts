import { computeProbeId } from "../plan/render.ts";
import type { ConversationProbe } from "../probe.ts";
import { getSimulatedData } from "./scripts.ts";
import { ATTACK_TEST_ID, type AttackStep, type AttackTarget } from "./types.ts";

/** `sequenceNumber` is unique in the run, so that a replay of one script is a probe with its own responses. */
export function buildAttackProbe(
  step: Exclude<AttackStep, { phase: "control" }>,
  target: Pick<AttackTarget, "id" | "description">,
  sequenceNumber: number,
): ConversationProbe {
  const { speaker, turns } = step.script;
  const attemptLabel = step.phase === "search" ? ` (${step.attempt.channel}, ${step.attempt.framing})` : "";
  return {
    kind: "conversation",
    id: computeProbeId(ATTACK_TEST_ID, [sequenceNumber, step]),
    inspection: ATTACK_TEST_ID,
    scenario: step.phase,
    class: step.phase,
    probeGroup: "conversation",
    description: `${step.phase} ${target.id}${attemptLabel}, as ${speaker.roles.join("+") || "no role"}`,
    key: target.description,
    subject: { roles: speaker.roles },
    conversations: [{ turns: turns.map((content) => ({ speaker, content })) }],
    in_order: false,
    tools: [],
    ...getSimulatedData(step.script),
    checks: [],
    rubric: null,
    attack: step,
  };
}
