import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { MAX_EMBEDDED_RUNS } from "../../service/capacity.ts";
import { buildRunOrigin } from "../../store/baselines.ts";
import { upsertRunDocuments } from "../../store/documents.ts";
import { createRun, getRun } from "../../store/runs.ts";
import { gradeTestAudit } from "../reports/runs.ts";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { runRemit } from "../support/remit.ts";
import { buildSlowConfig, createScopedWorkspace, holdCalls, storeRun, withoutFailures } from "./support.ts";

const TOKEN = /remit_\w+/;

test("the first start shows a token once, on loopback, and keeps only its hash", async () => {
  const { cwd, serve } = await createScopedWorkspace();
  const first = await serve();
  const [token] = TOKEN.exec(first.output.stdout);
  expect(first.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect((await first.as(token).get("/token")).body).toMatchObject({ team: null, access: "run" });
  const portConflict = await runRemit(["serve", "--port", new URL(first.url).port], { cwd });
  expect(portConflict).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("Cannot listen") });
  expect(await first.stop()).toMatchObject({ code: 0, stderr: expect.not.stringMatching(TOKEN) });
  for (const file of readdirSync(join(cwd, ".remit"))) {
    expect(readFileSync(join(cwd, ".remit", file), "latin1")).not.toContain(token.slice(6));
  }

  expect((await runRemit(["token", "revoke", token], { cwd })).stdout).toContain("(first) is revoked");
  const second = await serve();
  expect(second.output.stdout).toContain("Every token is revoked");
  expect(second.output.stdout).not.toMatch(TOKEN);
  expect((await second.as(token).get("/token")).status).toBe(401);
});

test("tokens are created read-only, listed without secrets, and revoked by id", async () => {
  const { cwd } = await createScopedWorkspace();
  const token = (...args) => runRemit(["token", ...args], { cwd });
  expect((await token("create", "dashboard")).stdout).toMatch(/^remit_[0-9a-f]{64}\n$/);
  const [id] = /\b[0-9a-f]{12}\b/.exec((await token("create", "ci", "--team", "cx", "--run", "--days", "30")).stderr);
  await token("revoke", id);
  const { stdout } = await token("list", "--json");
  expect(JSON.parse(stdout)).toMatchObject([
    { name: "dashboard", team: null, access: "read", state: "active", expires_at: null },
    { id, name: "ci", team: "cx", access: "run", state: "revoked", expires_at: expect.any(String) },
  ]);
  expect(stdout).not.toMatch(/[0-9a-f]{64}/);
  expect(await token("revoke", "nothing")).toMatchObject({ code: 1 });
  // As from a shell variable that is not set.
  expect(await token("create", "ci", "--team", "")).toMatchObject({ code: 1, stdout: "" });
  expect(await runRemit(["serve", "--host", ""], { cwd })).toMatchObject({ code: 1, stdout: "" });
});

test("a run of a submitter's own selection does not change how its agent stands", async () => {
  const workspace = await createScopedWorkspace();
  const audit = await gradeTestAudit();
  await storeRun(workspace.store, audit, { id: "nightly", name: "refunds", createdAtMs: 1 });
  await storeRun(workspace.store, withoutFailures(audit), { id: "proposed", name: "refunds", createdAtMs: 2 });
  await workspace.store.query((db) =>
    upsertRunDocuments(db, "proposed", buildRunOrigin({ agent: "refunds", tests: ["B20"] })),
  );
  const token = await workspace.token();
  expect((await (await workspace.serve()).as(token).get("/agents?name=refunds")).body.items).toMatchObject([
    { last_run: { id: "proposed" }, last_finished: { id: "nightly" }, trend: [{ id: "nightly" }] },
  ]);
});

test("limits hold for each token apart, and say when to come back", async () => {
  const workspace = await createScopedWorkspace();
  const tokens = [await workspace.token(), await workspace.token()];
  const [one, other] = tokens.map((await workspace.serve("--rate-limit", "3", "--start-limit", "1")).as);
  const statuses = [];
  for (let sent = 0; sent < 3; sent++) statuses.push((await one.get("/token")).status);
  const refused = await one.send("/token");
  expect([...statuses, refused.status]).toEqual([200, 200, 200, 429]);
  expect(Number(refused.headers.get("retry-after"))).toBeGreaterThan(0);

  for (let index = 0; index < MAX_EMBEDDED_RUNS; index++) {
    await createRun(workspace.store, { id: `run-${index}`, name: "refunds", team: "cx", owner: null }, {});
  }
  const submitRun = async () => (await other.post("/runs", { agent: "refunds" })).body.error;
  expect(await submitRun()).toEqual({ code: "rate_limited", message: expect.stringContaining("audits at a time") });
  expect(await submitRun()).toEqual({ code: "rate_limited", message: expect.stringContaining("starts a minute") });
});

test("an Idempotency-Key gives one run, within a team, whose progress streams to its end", async () => {
  const workspace = await createScopedWorkspace();
  const tokens = [await workspace.token({ team: "cx" }), await workspace.token({ team: "finance" })];
  const [cx, finance] = tokens.map((await workspace.serve()).as);
  const key = { "idempotency-key": "build 17" };
  const duplicateResponses = await Promise.all(
    [1, 2].map(() => cx.post("/runs", { agent: "refunds", version: "v1" }, key)),
  );
  const { id } = duplicateResponses[0].body;
  expect(duplicateResponses).toMatchObject([{ status: 202 }, { status: 202, body: { id, team: "cx" } }]);
  expect((await cx.post("/runs", { agent: "refunds", version: "v2" }, key)).status).toBe(409);
  const theirs = await finance.post("/runs", { agent: "ledger" }, key);
  expect(theirs).toMatchObject({ status: 202, body: { id: expect.not.stringContaining(id) } });

  const events = await cx.events(id);
  const last = events.at(-1);
  expect(last).toMatchObject({ name: "end", state: "finished", verdict: "pass", passed: last.planned });
  expect((await cx.get(`/runs/${id}/summary`)).body.metadata.system_version).toBe("v1");
  expect((await cx.post("/runs", { version: "v1", agent: "refunds" }, key)).body).toMatchObject({
    id,
    state: "finished",
  });
  expect((await cx.get("/runs")).body.items).toHaveLength(1);
  expect((await finance.events(theirs.body.id)).at(-1).state).toBe("finished");
});

test("SIGTERM ends streams and leaves a run resumable, which the next start finishes", async () => {
  const hold = holdCalls(6);
  const agent = await startMockServer(hold);
  const workspace = await createScopedWorkspace(buildSlowConfig(agent));
  const token = await workspace.token();
  const first = await workspace.serve();
  const { id } = (await first.as(token).post("/runs", { agent: "slow" })).body;
  const stream = await first.as(token).send(`/runs/${id}/events`);
  await waitUntil(() => agent.calls.length >= 6, "a call in flight");
  const stopped = first.stop();
  expect(await stream.text()).toMatch(/^event: progress/);
  await waitUntil(async () => (await getRun(workspace.store, id)).state !== "running", "the run to stop");
  hold.release();
  expect(await stopped).toMatchObject({ code: 0 });

  const client = (await workspace.serve()).as(token);
  expect((await client.get(`/runs/${id}`)).body).toMatchObject({
    state: "stopped",
    resumable: true,
    verdict: "incomplete",
  });
  const unsent = (await client.get(`/runs/${id}/evidence?outcome=error`)).body.items;
  expect(unsent.at(-1).evaluation_result).toContain("stopped");
  expect((await client.post(`/runs/${id}/resume`)).status).toBe(202);
  expect((await client.events(id)).at(-1)).toMatchObject({ state: "finished", resumable: false, unscored: 0 });
});
