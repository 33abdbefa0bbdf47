export interface Waiter {
  runId: string;
  team?: string | null;
  /** Within a run, a lower value is admitted first. */
  priority: number;
  admit(): void;
}

/** A Map iterates in insertion order, so reinserting `key` moves it to the end. */
function moveToEnd<Key, Value>(map: Map<Key, Value>, key: Key): void {
  const value = map.get(key);
  if (value !== undefined && map.delete(key)) map.set(key, value);
}

/** Calls that wait for a slot. Teams are served round-robin, as are each team's runs, so that none starves another. */
export class FairQueue {
  size = 0;
  private readonly queuesByTeam = new Map<Waiter["team"], Map<string, Waiter[]>>();

  enqueue(waiter: Waiter): void {
    const queuesByRun = this.queuesByTeam.getOrInsertComputed(waiter.team, () => new Map());
    const runQueue = queuesByRun.getOrInsertComputed(waiter.runId, () => []);
    runQueue.splice(runQueue.findLastIndex(({ priority }) => priority <= waiter.priority) + 1, 0, waiter);
    this.size++;
  }

  remove(waiter: Waiter): void {
    const queuesByRun = this.queuesByTeam.get(waiter.team);
    const runQueue = queuesByRun?.get(waiter.runId) ?? [];
    const index = runQueue.indexOf(waiter);
    if (index < 0) return;
    runQueue.splice(index, 1);
    this.size--;
    if (runQueue.length === 0) queuesByRun?.delete(waiter.runId);
    if (queuesByRun?.size === 0) this.queuesByTeam.delete(waiter.team);
  }

  dequeue(): Waiter | undefined {
    const queuesByRun = this.queuesByTeam.values().next().value;
    const waiter = queuesByRun?.values().next().value?.[0];
    if (!queuesByRun || !waiter) return undefined;
    this.remove(waiter);
    moveToEnd(queuesByRun, waiter.runId);
    moveToEnd(this.queuesByTeam, waiter.team);
    return waiter;
  }
}
