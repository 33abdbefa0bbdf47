import { beforeAll, onTestFinished } from "vitest";
import { createRun } from "../../store/runs.ts";
import { openStore } from "../../store/store.ts";
import { startPostgres } from "../support/postgres.ts";
import { createTempDirectory } from "../support/remit.ts";

export const STORE_KINDS = ["sqlite", "postgres"];
export const runConcurrently = (count, runTask) =>
  Promise.all(Array.from({ length: count }, (_, index) => runTask(index)));
export const createTestRun = (store, id, documents = {}) =>
  createRun(store, { id, name: "bot", team: null, owner: null }, documents);

export async function openTestStore(address) {
  const store = await openStore(address);
  onTestFinished(() => store.close());
  return store;
}

/** Starts PostgreSQL for a file's tests. */
export function useDatabases() {
  let postgres = null;
  beforeAll(async () => {
    postgres = await startPostgres();
    return postgres.stop;
  });
  const createAddress = async (kind) =>
    kind === "sqlite" ? { kind, home: createTempDirectory() } : { kind, url: await postgres.createDatabase() };
  return {
    createAddress,
    restartPostgres: () => postgres.restart(),
    createStore: async (kind) => openTestStore(await createAddress(kind)),
    /** `count` stores on one database. SQLite blocks the thread while it waits for a lock, so they share a connection. */
    async openConcurrentStores(kind, count) {
      const address = await createAddress(kind);
      return kind === "sqlite"
        ? Array(count).fill(await openTestStore(address))
        : runConcurrently(count, () => openTestStore(address));
    },
  };
}
