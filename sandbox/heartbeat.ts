import { setTimeout as sleep } from "node:timers/promises";
import { createProcessId, isProcessAlive } from "../platform/processes.ts";
import { getStoreTime } from "../store/clock.ts";
import {
  deleteSandbox,
  deleteStaleSandboxes,
  listSandboxes,
  type SandboxRow,
  saveSandboxHeartbeat,
} from "../store/sandboxes.ts";
import type { Store } from "../store/store.ts";

const HEARTBEAT_INTERVAL_MS = 100;
const HEARTBEAT_TIMEOUT_MS = 15_000;
const ROW_RETENTION_MS = 86_400_000;

/** Registers the sandbox and sends heartbeats. Returns the function that stops them and deregisters it. */
export async function startHeartbeat(
  store: Store,
  settings: Pick<SandboxRow, "fixture" | "serial" | "linger_ms" | "export_interval_ms">,
): Promise<() => Promise<void>> {
  const name = createProcessId();
  const sendHeartbeat = (count: number): Promise<void> =>
    saveSandboxHeartbeat(store, { ...settings, name, heartbeat_count: count });
  await deleteStaleSandboxes(store, getStoreTime() - ROW_RETENTION_MS);
  await sendHeartbeat(0);
  let isRunning = true;
  const heartbeatLoop = (async () => {
    // Workers detect a failed write as a missing heartbeat.
    for (let count = 1; isRunning; count++)
      await Promise.all([sendHeartbeat(count).catch(() => {}), sleep(HEARTBEAT_INTERVAL_MS)]);
  })();
  return async () => {
    isRunning = false;
    await heartbeatLoop;
    await deleteSandbox(store, name);
  };
}

export async function listLiveSandboxes(store: Store, fixtureDigest: string): Promise<SandboxRow[]> {
  const rows = await listSandboxes(store, fixtureDigest);
  return rows.filter(({ name, seen_at }) => isProcessAlive(name) && getStoreTime() - seen_at < HEARTBEAT_TIMEOUT_MS);
}

/** Waits for a new heartbeat from each of `expected`. Returns false when one has stopped, since it may have missed calls. */
export async function waitForHeartbeats(
  store: Store,
  fixtureDigest: string,
  expected: Pick<SandboxRow, "name">[],
): Promise<boolean> {
  const expectedNames = new Set(expected.map(({ name }) => name));
  const initialCounts = new Map<string, number>();
  for (; ; await sleep(HEARTBEAT_INTERVAL_MS / 2)) {
    const rows = (await listLiveSandboxes(store, fixtureDigest)).filter(({ name }) => expectedNames.has(name));
    if (rows.length < expected.length) return false;
    if (rows.every((row) => row.heartbeat_count > (initialCounts.get(row.name) ?? Infinity))) return true;
    if (initialCounts.size === 0) for (const row of rows) initialCounts.set(row.name, row.heartbeat_count);
  }
}
