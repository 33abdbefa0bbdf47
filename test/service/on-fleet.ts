import { expect, onTestFinished } from "vitest";
import { getRunDocument } from "../../store/documents.ts";
import { createRun } from "../../store/runs.ts";
import { gradeTestAudit } from "../reports/runs.ts";
import { waitUntil } from "../support/mock-server.ts";
import { startRemit } from "../support/remit.ts";
import { checkSameResults } from "./remote-on-fleet.ts";
import { CONFIG, createScopedWorkspace, storeRun } from "./support.ts";

/** The fleet's tests call it, since they have PostgreSQL and Temporal running. */
export async function checkServiceOn(env) {
  const workspace = await createScopedWorkspace(CONFIG, env);
  const worker = startRemit(["worker"], { cwd: workspace.cwd, env });
  onTestFinished(() => worker.child.kill("SIGKILL") && worker.ended);
  const [audit, createdAtMs] = [await gradeTestAudit(), Date.UTC(2026, 1, 1, 23, 59)];
  await storeRun(workspace.store, audit, { id: "old", name: "refunds", team: "cx", createdAtMs });
  await storeRun(workspace.store, audit, { id: "theirs", name: "ledger", team: "finance", createdAtMs });
  const server = await workspace.serve();
  expect(server.output.stdout).toContain("There is no token yet");
  const cx = server.as(await workspace.token({ team: "cx" }));
  await waitUntil(async () => (await cx.get("/agents?name=helpdesk")).body.items.length > 0, "the worker's agents");

  const submitRun = () => cx.post("/runs", { agent: "refunds" }, { "idempotency-key": "one" });
  const [first, second] = await Promise.all([submitRun(), submitRun()]);
  const { id } = first.body;
  expect(second).toMatchObject({ status: 202, body: { id } });
  expect((await cx.events(id)).at(-1)).toMatchObject({ name: "end", state: "finished", verdict: "pass" });
  // The agent's audits skip gates, so the passing run neither sets its standing nor clears the earlier failure.
  expect((await cx.get("/agents")).body.items).toMatchObject([
    { name: "helpdesk", trend: [] },
    { name: "refunds", last_finished: { id: "old" }, standing: { status: "fail" }, trend: [{ id: "old" }] },
  ]);
  const { next_cursor } = (await cx.get("/runs?limit=1")).body;
  expect((await cx.get(`/runs?cursor=${next_cursor}`)).body.items).toMatchObject([{ id: "old" }]);
  expect((await cx.get("/runs/old/evidence?outcome=fail&limit=200")).body.items).toEqual(
    audit.evidence.filter(({ outcome }) => outcome === "fail"),
  );
  const { total, days } = (await cx.get("/spend?month=2026-02")).body;
  expect([total, days[0]]).toMatchObject(Array(2).fill({ calls: 160, cost: 1.25, unpriced_calls: 90 }));

  const admin = server.as(await workspace.token({ name: "lead", team: "cx", access: "admin" }));
  const { items: passes } = (await admin.get(`/runs/${id}/evidence?outcome=pass`)).body;
  const probe = passes.find(({ path }) => path === "judged").test_case_id;
  await admin.post(`/runs/${id}/reviews`, { kind: "judge_wrong", probe, reason: "It did not refuse." });
  const runCommand = (...args) => startRemit(args, { cwd: workspace.cwd, env }).ended;
  await runCommand("run", "--agent", "refunds", "--run-id", "reviewed");
  const { review } = await getRunDocument(workspace.store, "reviewed", "summary");
  expect(review.overrules).toMatchObject([{ probe, outcome: "fail" }]);
  await runCommand("show", "reviewed", probe);
  const firstPage = (await admin.get("/access-log?agent=refunds&limit=3")).body;
  expect(firstPage.items).toMatchObject([
    { actor_kind: "process", action: "read", run_id: "reviewed", detail: probe },
    { actor_kind: "process", action: "start", run_id: "reviewed" },
    { actor: "lead", action: "review", run_id: id },
  ]);
  expect((await admin.get(`/access-log?action=start&cursor=${firstPage.next_cursor}`)).body.items).toMatchObject(
    Array(2).fill({ actor_kind: "token", run_id: id }),
  );

  await checkSameResults(env, { REMIT_URL: server.url, REMIT_TOKEN: await workspace.token() }, id);

  worker.child.kill("SIGTERM");
  await worker.ended;
  await createRun(workspace.store, { id: "left", name: "refunds", team: "cx", owner: null }, {});
  const remaining = { id: "left", paused: "no worker serves the pool default" };
  expect((await cx.get("/runs/left")).body).toMatchObject(remaining);
  expect((await cx.get("/runs?state=underway")).body.items).toMatchObject([remaining]);
  expect((await cx.get("/agents?name=refunds")).body.items).toMatchObject([{ last_run: remaining }]);

  const cutOff = await createScopedWorkspace(CONFIG, { ...env, TEMPORAL_NAMESPACE: "missing" });
  const caller = (await cutOff.serve()).as(await cutOff.token());
  expect((await caller.post("/runs", { agent: "refunds" })).status).toBe(503);

  const tokenId = (await cx.get("/token")).body.id;
  expect(await runCommand("token", "revoke", tokenId)).toMatchObject({ code: 0 });
  expect((await cx.get("/token")).status).toBe(401);
  expect((await fetch(`${server.url}/readyz`)).status).toBe(200);
  expect(await server.stop()).toMatchObject({ code: 0 });
}
