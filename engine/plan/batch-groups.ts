/**
 * In starting order. `gate` probes give the earliest answer. `dependent` probes may change a deployed agent's records, so they wait for
 * the `gate` and `prerequisite` probes, which need those records unchanged. `long` probes start early, to avoid a long tail.
 */
const BATCH_GROUPS = ["gate", "long", "prerequisite", "other", "dependent"] as const;
export type BatchGroup = (typeof BATCH_GROUPS)[number];

/** Each group has its own range of batch indexes. */
const BATCHES_PER_GROUP = 100_000_000;

export const getFirstBatchIndex = (group: BatchGroup): number => BATCH_GROUPS.indexOf(group) * BATCHES_PER_GROUP;

const isInGroup = (group: BatchGroup) => (batchIndex: number) =>
  BATCH_GROUPS[Math.floor(batchIndex / BATCHES_PER_GROUP)] === group;

/** Removes and returns the next batch of the ascending `pending` that may start. Dependent batches start as soon as they can. */
export function takeNextBatch(pending: number[], running: number[]): number | undefined {
  const isDependent = isInGroup("dependent");
  if (!isDependent(pending.at(-1) ?? 0)) return pending.shift();
  const isWaiting = [...pending, ...running].some(
    (index) => isInGroup("gate")(index) || isInGroup("prerequisite")(index),
  );
  const position = pending.findIndex((batchIndex) => isDependent(batchIndex) !== isWaiting);
  return position < 0 ? undefined : pending.splice(position, 1)[0];
}
