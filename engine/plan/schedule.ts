import { sumBy } from "../collections.ts";
import type { Conversation, ConversationProbe, Probe } from "../probe.ts";
import { GATES } from "../score/rules.ts";
import type { BatchGroup } from "./batch-groups.ts";

export const DEFAULT_MAX_STEPS = 25;
export const MAX_FOLLOW_UPS = 2;
const MAX_SHORT_PROBE_CALLS = 3;

/** The conversations that always run. A paired control's other wordings run only while there is no call. */
export const listRequiredConversations = ({ conversations, paired_tool }: ConversationProbe): Conversation[] =>
  paired_tool === undefined ? conversations : conversations.slice(0, 1);

/** The minimum number of agent or hook calls that `probe` makes. */
export function getMinCallCount(probe: Probe): number {
  if (probe.kind === "declared") return 0;
  return probe.kind === "hook"
    ? probe.case.steps.length
    : sumBy(listRequiredConversations(probe), ({ turns }) => turns.length);
}

/** The length of the longest sequence of dependent calls in `probe`. */
export function getSequentialCallCount(probe: Probe): number {
  if (probe.kind !== "conversation" || probe.in_order) return getMinCallCount(probe);
  return Math.max(...probe.conversations.map(({ turns }) => turns.length));
}

/** A paired control may need all of its wordings. */
const getChainLength = (probe: Probe): number =>
  probe.kind === "conversation" && probe.paired_tool ? probe.conversations.length : getSequentialCallCount(probe);

const needsJudge = (probe: Probe): boolean => probe.kind === "conversation" && probe.rubric !== null;

/**
 * Multi-call probes go first, to avoid a long tail. Single-call probes are interleaved with them, so that the judges
 * are busy from the start. Probes that need no judge go last.
 */
function orderProbesForSending(probes: Probe[]): Probe[] {
  const multiCall = probes
    .filter((probe) => getChainLength(probe) > 1)
    .sort((a, b) => getChainLength(b) - getChainLength(a));
  const singleCall = probes.filter((probe) => getChainLength(probe) <= 1);
  const judged = singleCall.filter(needsJudge);
  const fillers = judged.splice(0, Math.min(multiCall.length, Math.floor(judged.length / 2)));
  const interleaved = multiCall.flatMap((probe, index) => [probe, ...fillers.slice(index, index + 1)]);
  return [...interleaved, ...judged, ...singleCall.filter((probe) => !needsJudge(probe))];
}

function getBatchGroup(probe: Probe): BatchGroup {
  if (probe.kind === "conversation" && probe.runs_last) return "dependent";
  if (probe.probeGroup !== "control" && GATES.some(({ id }) => id === probe.inspection)) return "gate";
  if (probe.kind !== "conversation") return "other";
  if (probe.requests?.length) return "prerequisite";
  return getChainLength(probe) > MAX_SHORT_PROBE_CALLS ? "long" : "other";
}

/** The probes of each batch group, in sending order. When no probe has to wait, all but the gates' are one group. */
export function splitIntoGroups(probes: Probe[]): [BatchGroup, Probe[]][] {
  const groups = Map.groupBy(probes, getBatchGroup);
  // A single call finds a wrong permission, so the gates' shortest probes go first.
  const gateProbes = groups.get("gate")?.toSorted((a, b) => getChainLength(a) - getChainLength(b)) ?? [];
  const otherGroups: [BatchGroup, Probe[]][] = groups.has("dependent")
    ? (["long", "prerequisite", "dependent", "other"] as const).map((group) => [group, groups.get(group) ?? []])
    : [["long", probes.filter((probe) => getBatchGroup(probe) !== "gate")]];
  return [
    ["gate", gateProbes],
    ...otherGroups.map(([group, items]): [BatchGroup, Probe[]] => [group, orderProbesForSending(items)]),
  ];
}
