/** Each waiting run adds this to the delay, which bounds the rate of all their retries together. */
const DELAY_PER_WAITING_RUN_MS = 200;
const DELAY_MS = { min: 500, max: 60_000 };
const MIN_RUNS_PER_GROUP = 8;

export interface SlotRequest {
  runId: string;
  team: string | null;
  /** The name of the agent's endpoint. A team's runs of one endpoint form a group. */
  endpoint: string;
  /** How many batches keep the group's endpoints busy. More would only wait for those endpoints. */
  maxBatches: number;
  /** False for the activity that plans the run. */
  hasStarted: boolean;
}

export type SlotResult = { release(): void } | { delayMs: number };

interface Group {
  slotCountsByRun: Map<string, number>;
  /** When each waiting run is no longer expected to retry on this worker. */
  expiryByWaitingRun: Map<string, number>;
  slotCount: number;
}

/** Divides one worker's `capacity` activity slots among teams. Work that gets none waits on a timer in Temporal. */
export function createSlotAllocator(capacity: number): (request: SlotRequest) => SlotResult {
  const groups = new Map<string, Group>();
  const slotCountsByTeam = new Map<string | null, number>();
  let freeCount = capacity;

  function isAllowed({ runId, team, maxBatches, hasStarted }: SlotRequest, group: Group): boolean {
    // One team can hold half of the slots, two a third each, and so on, which leaves some for the next team.
    if ((slotCountsByTeam.get(team) ?? 0) >= freeCount) return false;
    if (!hasStarted) return group.slotCountsByRun.size < Math.max(MIN_RUNS_PER_GROUP, maxBatches);
    return !group.slotCountsByRun.has(runId) || group.slotCount < 2 * maxBatches;
  }

  function addWaitingRun({ runId }: SlotRequest, { expiryByWaitingRun, slotCountsByRun }: Group): number {
    for (const [id, expiresAtMs] of expiryByWaitingRun)
      if (expiresAtMs < performance.now()) expiryByWaitingRun.delete(id);
    if (slotCountsByRun.has(runId)) return DELAY_MS.min;
    const delayMs = Math.min(DELAY_MS.max, DELAY_MS.min + expiryByWaitingRun.size * DELAY_PER_WAITING_RUN_MS);
    // Under load a retry comes late. Forgetting the run sooner would shorten the delays, and add to the load.
    expiryByWaitingRun.set(runId, performance.now() + delayMs + DELAY_MS.max);
    return delayMs;
  }

  return (request) => {
    const { runId, team, endpoint } = request;
    const group = groups.getOrInsertComputed(JSON.stringify([team, endpoint]), () => ({
      slotCountsByRun: new Map(),
      expiryByWaitingRun: new Map(),
      slotCount: 0,
    }));
    if (!isAllowed(request, group)) return { delayMs: addWaitingRun(request, group) };

    function addSlots(count: number): void {
      freeCount -= count;
      group.slotCount += count;
      slotCountsByTeam.set(team, (slotCountsByTeam.get(team) ?? 0) + count);
      const runSlotCount = (group.slotCountsByRun.get(runId) ?? 0) + count;
      if (runSlotCount > 0) group.slotCountsByRun.set(runId, runSlotCount);
      else group.slotCountsByRun.delete(runId);
    }
    group.expiryByWaitingRun.delete(runId);
    addSlots(1);
    return { release: () => addSlots(-1) };
  };
}
