import { describe, expect, test } from "vitest";
import { STORE_FORMAT } from "../../store/migrations.ts";
import { openStore } from "../../store/store.ts";
import { runRemit } from "../support/remit.ts";
import { executeScript, RELEASES, restoreStore } from "./releases.ts";
import { openTestStore, runConcurrently, STORE_KINDS, useDatabases } from "./support.ts";

const { createAddress, createStore } = useDatabases();
const selectRows = (store, table) => store.query((db) => db.selectFrom(table).selectAll().execute());
const listTables = async (store) =>
  (await store.query((db) => db.introspection.getTables())).map(({ name, columns }) => ({ name, columns }));

describe.each(STORE_KINDS)("on %s", (kind) => {
  async function createReleasedStore(release = "release-0.1.0") {
    const address = await createAddress(kind);
    await restoreStore(release, address);
    return address;
  }

  test.each(RELEASES)("a store of %s migrates to the schema of a new store", async (release) => {
    const store = await openTestStore(await createReleasedStore(release));
    expect(await listTables(store), "A released migration was edited. Add a new one.").toEqual(
      await listTables(await createStore(kind)),
    );
  });

  test("format 2 keeps the rows of the tables that the recorded runs leave empty", async () => {
    const address = await createReleasedStore();
    await executeScript(
      address,
      `insert into sandbox_windows values ('request', 'stopped', 'fixture', 'probe', 'digest', 1, 0, 5, 'late call', '{}');
       insert into sandbox_calls values ('call', 'stopped', 'request', 3, '{}');
       insert into paces values ('requests bot', 7)`,
    );
    const store = await openTestStore(address);
    expect(await selectRows(store, "sandbox_requests")).toMatchObject([
      { token_digest: "digest", is_open: 1, tools_listed: 0, attribution_error: "late call", simulation_context: "{}" },
    ]);
    expect(await selectRows(store, "sandbox_calls")).toMatchObject([{ request_id: "request", call_number: 3 }]);
    expect(await selectRows(store, "rate_limits")).toMatchObject([{ limit_id: "requests bot", available_at: 7 }]);

    await store.query((db) => db.deleteFrom("runs").execute());
    for (const table of ["sandbox_requests", "responses", "batches", "run_usage", "endpoint_observations"]) {
      expect(await selectRows(store, table), `${table} after deleting the runs`).toEqual([]);
    }
  });

  test("a migration that fails at its last statement changes nothing", async () => {
    const address = await createReleasedStore();
    await executeScript(address, "create table sandbox_calls_by_request (id integer)");
    await expect(openStore(address)).rejects.toThrow("sandbox_calls_by_request");
    await executeScript(address, "select slice from slices; drop table sandbox_calls_by_request");
    expect(await selectRows(await openTestStore(address), "store_format")).toHaveLength(STORE_FORMAT);
  });

  test("processes that open a released store together migrate it once", async () => {
    const address = await createReleasedStore();
    const env = kind === "sqlite" ? { REMIT_HOME: address.home } : { REMIT_STORE: address.url };
    for (const { code, stdout, stderr } of await runConcurrently(4, () => runRemit(["runs", "--json"], { env }))) {
      expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
      expect(JSON.parse(stdout)).toHaveLength(2);
    }
    expect(await selectRows(await openTestStore(address), "store_format")).toHaveLength(STORE_FORMAT);
  });

  test("a store is not migrated while an older worker, sandbox or run has a recent heartbeat", async () => {
    const address = await createReleasedStore();
    const nowMs = Date.now();
    await executeScript(
      address,
      `insert into workers values ('1 a remote', 'default', '0.1.0', 'catalog', ${nowMs});
       insert into sandboxes values ('2 b remote', 'fixture', 0, 0, 1, ${nowMs});
       update runs set state = 'running', owner = '3 c remote', owner_seen_at = ${nowMs} where id = 'stopped'`,
    );
    await expect(openStore(address)).rejects.toThrow(
      'an older Remit is using it (worker "1 a remote", sandbox "2 b remote", run "stopped")',
    );
    await executeScript(
      address,
      "update workers set seen_at = 0; update sandboxes set seen_at = 0; update runs set owner_seen_at = 0",
    );
    expect(await selectRows(await openTestStore(address), "store_format")).toHaveLength(STORE_FORMAT);
  });
});
