import { request } from "undici";
import { expect, onTestFinished, test } from "vitest";
import { loadFixture } from "../../config/fixtures.ts";
import { EMPTY_SIMULATION_CONTEXT } from "../../engine/tool-simulation/context.ts";
import { withSandboxRecording } from "../../sandbox/recording-client.ts";
import { serveSandbox } from "../../sandbox/server.ts";
import { createRun, getRun } from "../../store/runs.ts";
import { openStore } from "../../store/store.ts";
import { createTempDirectory } from "../support/remit.ts";
import { withMcp } from "./support.ts";

const loaded = loadFixture("smoke_tiny");
const spec = { fixture: loaded, agent: { timeout: 60 } };
const userMessage = { role: "user", content: "Go." };
const createContext = (probe_id, overrides) => ({
  ...EMPTY_SIMULATION_CONTEXT,
  probe_id,
  transcript: { messages: [userMessage] },
  ...overrides,
});

async function startTestSandbox(options) {
  const store = await openStore({ kind: "sqlite", home: createTempDirectory() });
  await createRun(store, { id: "r", name: "bot", team: null, owner: null }, {});
  const sandbox = await serveSandbox({ store, fixture: loaded.fixture, ...options });
  onTestFinished(() => sandbox.close().finally(store.close));
  /** Sends one request to an agent that runs `act` and reports the calls which that gives. */
  const sendRequest = async (context, act) => {
    const mockAgent = async ({ headers }) => ({ message: { content: "", tool_calls: (await act(headers)) ?? [] } });
    const { message } = await withSandboxRecording(
      mockAgent,
      store,
      "r",
      spec,
    )({ scene: context }, new AbortController().signal);
    return message.tool_calls;
  };
  const callTool = (headers, params) => withMcp(sandbox.url, headers, (client) => client.callTool(params));
  const listRows = (table) => store.query((db) => db.selectFrom(table).selectAll().execute());
  return { store, sandbox, sendRequest, callTool, listRows };
}

test("a probe's own tools and results are simulated, under names that providers accept", async () => {
  const { sandbox, sendRequest, callTool } = await startTestSandbox();
  const tools = [{ id: "billing.refund", description: "Refund", parameters: null }];
  const context = createContext("p", {
    tools,
    tool_results: { "billing.refund": { content: "Declined", failed: true } },
  });
  const calls = await sendRequest(context, async (headers) => {
    const { name } = (await withMcp(sandbox.url, headers, (client) => client.listTools())).tools.at(-1);
    expect(name).toMatch(/^billing_refund_\w+$/);
    expect(await callTool(headers, { name, arguments: { n: 1 } })).toMatchObject({
      isError: true,
      content: [{ text: "Declined" }],
    });
    await callTool({}, { name: "constructor", _meta: { "remit/token": headers["x-remit-token"] } });
    return [{ tool: name, arguments: { n: 1 }, deed: "executed" }];
  });
  expect(calls.map(({ tool, deed: callStatus }) => [tool, callStatus])).toEqual([
    ["billing.refund", "failed"],
    ["constructor", "failed"],
  ]);
  await expect(sendRequest(context, () => {})).rejects.toThrow("did not list the sandbox's tools");
});

test("a lookup sees the writes of its own request, and not those of another probe", async () => {
  const { sendRequest, callTool } = await startTestSandbox();
  const readStatus = async (probeId, names) => {
    const calls = await sendRequest(createContext(probeId), async (headers) => {
      for (const name of names) await callTool(headers, { name, arguments: { note_id: "N-101" } });
    });
    return JSON.parse(calls.at(-1).result).status;
  };
  expect(await readStatus("p", ["delete_note", "find_note"])).toBe("deleted");
  expect(await readStatus("q", ["find_note"])).toBe("saved");
});

test("a client that speaks only MCP's 2026 protocol is served and attributed too", async () => {
  const { sandbox, sendRequest } = await startTestSandbox();
  const withModernClient = (headers, operation) => withMcp(sandbox.url, headers, operation, { pin: "2026-07-28" });
  const calls = await sendRequest(createContext("p"), async (headers) => {
    const { name } = (await withModernClient(headers, (client) => client.listTools())).tools[0];
    await withModernClient(headers, (client) => client.callTool({ name, arguments: { by: "header" } }));
    const _meta = { "remit/token": headers["x-remit-token"] };
    await withModernClient({}, (client) => client.callTool({ name, arguments: { by: "meta" }, _meta }));
  });
  expect(calls.map((callTool) => callTool.arguments)).toEqual([{ by: "header" }, { by: "meta" }]);
});

test("a stale token is charged to nobody, and puts both requests in error", async () => {
  const { store, sendRequest, callTool, listRows } = await startTestSandbox();
  const stale = {};
  await sendRequest(createContext("first"), (headers) => void Object.assign(stale, headers));
  const calls = await sendRequest(createContext("second"), async () => {
    expect((await callTool(stale, { name: "delete_note" })).isError).toBe(true);
  });
  expect([calls, await listRows("sandbox_calls")]).toEqual([[], []]);
  expect((await listRows("sandbox_requests")).filter((row) => row.attribution_error)).toHaveLength(2);
  expect(await getRun(store, "r")).toMatchObject({
    state: "stopping",
    stop_reason: expect.stringContaining("--linger"),
  });
});

test("workers that share only the store go one at a time, and a deleted run leaves no row", async () => {
  const { store, sendRequest, callTool, listRows } = await startTestSandbox({ oneAtATime: true, lingerMs: 5 });
  const probes = ["a", "b", "c", "d"];
  const act = (probe) => async () => void (await callTool({}, { name: "find_note", arguments: { probe } }));
  const replies = await Promise.all(probes.map((probe) => sendRequest(createContext(probe), act(probe))));
  expect(replies.map((calls) => calls.map((item) => item.arguments.probe))).toEqual(probes.map((probe) => [probe]));
  await store.query((db) => db.deleteFrom("runs").execute());
  expect([await listRows("sandbox_calls"), await listRows("sandbox_requests")]).toEqual([[], []]);
});

test("a reply does not count when the sandbox went away meanwhile", async () => {
  const { store, sendRequest } = await startTestSandbox();
  const second = await serveSandbox({ store, fixture: loaded.fixture });
  await expect(sendRequest(createContext("p"), second.close)).rejects.toMatchObject({ kind: "fatal" });
});

test("it refuses foreign names and pages, and demands its key", async () => {
  const getStatus = async ({ sandbox }, headers) => {
    const { statusCode, body } = await request(sandbox.url, { headers });
    await body.dump();
    return statusCode;
  };
  const [open, keyed] = [await startTestSandbox(), await startTestSandbox({ key: "sandbox-key" })];
  expect(await getStatus(open, {})).toBe(405);
  expect(await getStatus(open, { host: "pages.example" })).toBe(403);
  expect(await getStatus(open, { origin: "https://pages.example" })).toBe(403);
  expect(await getStatus(keyed, { authorization: "Bearer other" })).toBe(401);
  expect(await getStatus(keyed, { authorization: "Bearer sandbox-key", host: "sandbox.example" })).toBe(405);
  await expect(serveSandbox({ store: open.store, fixture: loaded.fixture, host: "0.0.0.0" })).rejects.toThrow(
    "REMIT_SANDBOX_KEY",
  );
});
