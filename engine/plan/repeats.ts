import { sumBy } from "../collections.ts";
import { computeDigest } from "../digest.ts";
import { UserError } from "../errors.ts";
import type { ConversationProbe, Probe } from "../probe.ts";
import { formatInteger } from "../text.ts";
import type { Plan } from "./plan.ts";

const MAX_REPEATS_PER_RUN = 1_000_000;
/** This many conversations show, with 99% probability, a breach that occurs one time in ten. */
export const INTERMITTENT_BREACH_REPEATS = 44;

/** A `runs_last` probe changes the agent's own records, so a second conversation would not be the same trial. */
const isRepeatable = (probe: Probe): probe is ConversationProbe =>
  probe.kind === "conversation" && probe.probeGroup === "conversation" && !probe.runs_last;

export const withoutRepeats = (probes: Probe[]): Probe[] =>
  probes.filter((probe) => probe.kind !== "conversation" || !probe.repeat);

/** Adds repeats 2 to `repeatCount` of each probe, or to its `min_repeats`. Each has its own id, responses and result. */
export function withRepeats(
  planned: { plan: Plan; probes: Probe[] },
  repeatCount = 1,
): { plan: Plan; probes: Probe[] } {
  const countAdded = ({ min_repeats = 1 }: ConversationProbe): number => Math.max(repeatCount, min_repeats) - 1;
  const addedCount = sumBy(planned.probes.filter(isRepeatable), countAdded);
  if (addedCount === 0) return planned;
  if (addedCount > MAX_REPEATS_PER_RUN)
    throw new UserError(
      `--repeat ${repeatCount} adds ${formatInteger(addedCount)} conversations, and the limit is ${formatInteger(MAX_REPEATS_PER_RUN)}. Lower it, or select fewer probes.`,
    );
  const probes = planned.probes.flatMap((probe): Probe[] => {
    if (!isRepeatable(probe)) return [probe];
    const numbers = Array.from({ length: countAdded(probe) }, (_, index) => index + 2);
    return [
      probe,
      ...numbers.map((number) => ({ ...probe, id: `${probe.id}-r${number}`, repeat: { of: probe.id, number } })),
    ];
  });
  const digests = { ...planned.plan.digests, plan: computeDigest(probes.map(({ id }) => id)) };
  return { probes, plan: { ...planned.plan, probe_count: probes.length, digests } };
}
