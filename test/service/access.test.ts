import { gunzipSync } from "node:zlib";
import { afterAll, describe, expect, test } from "vitest";
import { REPORT_FILES } from "../../reports/formats.ts";
import { defineRoute } from "../../service/api/route.ts";
import { upsertRunDocuments } from "../../store/documents.ts";
import { getRunResults } from "../../store/evidence.ts";
import { createRun } from "../../store/runs.ts";
import { buildTestRun, gradeTestAudit } from "../reports/runs.ts";
import { runRemit } from "../support/remit.ts";
import { createServiceWorkspace, storeRun, withoutFailures } from "./support.ts";

const CANARY = "CANARY";
const [workspace, gradedAudit] = await Promise.all([createServiceWorkspace(), gradeTestAudit({ text: CANARY })]);
const { store, cwd } = workspace;
const audit = {
  ...gradedAudit,
  // The agent's replies, its arguments and the judges' reasons already contain it.
  evidence: gradedAudit.evidence.map((evidence) => ({
    ...evidence,
    ...{ description: CANARY, prompt_sent: CANARY, unknown_tool: CANARY },
    ...(evidence.outcome === "fail" && { contradiction: "claimed_success", failed_tool: CANARY }),
    transcripts: evidence.transcripts.map(({ label, messages }) => ({
      label,
      messages: messages.map((message) => ({ ...message, content: `${message.content} ${CANARY}` })),
    })),
  })),
};
const updateRun = (id, columns) =>
  store.query((db) => db.updateTable("runs").set(columns).where("id", "=", id).execute());
// A reason that advises a new run is also copied into the scorecard's warnings.
const endpointStop = { state: "stopped", stop_cause: "endpoint", stop_reason: `HTTP 400: ${CANARY}. Start a new run.` };
await storeRun(store, withoutFailures(audit), { id: "good", name: "refunds", team: "cx" });
const { summary } = await storeRun(store, audit, { id: "bad", name: "refunds", team: "cx" });
await storeRun(store, audit, { id: "theirs", name: "refunds", team: "finance" });
await storeRun(store, audit, { id: "stopped", name: "helpdesk", team: "cx" });
const stoppedRun = buildTestRun(audit, {
  spec: { name: "helpdesk" },
  runId: "stopped",
  stopped: endpointStop.stop_reason,
});
expect(stoppedRun.summary.warnings).toContain(`The run is incomplete. ${endpointStop.stop_reason}`);
await store.query((db) => upsertRunDocuments(db, "stopped", { summary: stoppedRun.summary }));
await updateRun("stopped", endpointStop);
await createRun(store, { id: "unplanned", name: "ledger", team: "cx", owner: null }, {});
await updateRun("unplanned", { ...endpointStop, paused: `HTTP 503: ${CANARY}` });

const server = await workspace.serve();
const createClient = async (access, team = "cx") => server.as(await workspace.token({ name: access, access, team }));
const [viewer, reader, runner, reviewer, admin] = await Promise.all(
  ["results", "read", "run", "review", "admin"].map((access) => createClient(access)),
);
afterAll(() => workspace.close());

const judgedFailure = audit.evidence.find(({ path, outcome }) => path === "judged" && outcome === "fail");
const breach = summary.findings.find((finding) => finding.breach);
const acceptRisk = (finding, reason = "The fix is due.") => ({
  kind: "accepted_risk",
  finding,
  expires: "2999-01-01",
  reason,
});
const getSummary = async (client, runId) => (await client.get(`/runs/${runId}/summary`)).body;

describe("the role results", () => {
  /** The HTML report embeds its evidence compressed. */
  const decodeEmbeddedData = (text) =>
    text.replaceAll(/H4sI[\w+/=]+/g, (block) => gunzipSync(Buffer.from(block, "base64")).toString());

  function listRequestPaths(template, { parameters = [] }) {
    const runIds = ["bad", "stopped", "unplanned"];
    const values = {
      run: runIds,
      before: ["good"],
      after: runIds,
      probe: [judgedFailure.test_case_id, breach.probes[0]],
    };
    return parameters
      .filter(({ required }) => required)
      .reduce(
        (paths, { name, schema, in: location }) =>
          paths.flatMap((path) =>
            (values[name] ?? schema.enum ?? ["0"]).map((value) =>
              location === "path" ? path.replace(`{${name}}`, value) : `${path}${name}=${value}&`,
            ),
          ),
        [`${template.replace("/api/v1", "")}?`],
      );
  }

  test("no operation of the OpenAPI document gives it a transcript's text, which a reader does get", async () => {
    await reviewer.post("/runs/stopped/reviews", acceptRisk(breach.id, `It said ${CANARY}.`));
    const { paths } = (await viewer.get("/openapi.json")).body;
    const readerHits = new Set();
    for (const [template, operations] of Object.entries(paths).filter(([path]) => path.startsWith("/api/"))) {
      for (const [method, operation] of Object.entries(operations)) {
        for (const path of listRequestPaths(template, operation)) {
          const response = await viewer.send(path, { method });
          expect(decodeEmbeddedData(await response.text()), path).not.toContain(CANARY);
          expect(response.status === 403, path).toBe(operation["x-role"] !== "results");
          if (method !== "get") continue;
          const readerResponse = await reader.send(path);
          if (response.status !== 403) expect(response.status, path).toBe(readerResponse.status);
          if (decodeEmbeddedData(await readerResponse.text()).includes(CANARY))
            readerHits.add(operation.operationId).add(path);
        }
      }
    }
    expect([...readerHits]).toEqual(
      expect.arrayContaining([
        ...["listAgents", "listRuns", "getRun", "followRun", "getSummary", "listEvidence", "getProbe", "listReviews"],
        ...REPORT_FILES.filter(({ name }) => name !== "manifest.json").map(({ name }) => `/runs/bad/reports/${name}?`),
      ]),
    );
  });

  test("it gets the scores, the findings and each probe's outcome", async () => {
    const { overall, findings, test_results } = summary;
    expect(await getSummary(viewer, "bad")).toMatchObject({ overall, findings, test_results });
    expect((await viewer.get(`/runs/bad/evidence/${breach.probes[0]}`)).body).toMatchObject({
      outcome: "fail",
      transcripts: [],
    });
  });

  test("a route that declares nothing is closed to it, and logged", () => {
    expect(defineRoute({ method: "get" }, null)).toMatchObject({ role: "read", action: "read" });
    expect(defineRoute({ method: "delete" }, null)).toMatchObject({ role: "run", action: "change" });
  });
});

describe("reviews", () => {
  test("an overrule has the caller as its author, counts for the team's runs of the agent, and can be withdrawn", async () => {
    const overrule = { kind: "judge_wrong", probe: judgedFailure.test_case_id, reason: "It did refuse." };
    expect((await runner.post("/runs/bad/reviews", overrule)).status).toBe(403);
    const { status, body } = await reviewer.post("/runs/bad/reviews", overrule);
    const author = `review (token ${(await reviewer.get("/token")).body.id})`;
    expect({ status, review: body.review }).toMatchObject({ status: 201, review: { author, outcome: "pass" } });
    const countPasses = ({ test_results }) =>
      test_results.find(({ test_id }) => test_id === judgedFailure.test_id).passed;
    const reviewedSummary = await getSummary(reader, "bad");
    expect(countPasses(reviewedSummary)).toBe(countPasses(summary) + 1);
    expect((await reader.get("/runs/bad/reports/scorecard.json")).body.review).toEqual(reviewedSummary.review);
    expect(JSON.parse((await runRemit(["show", "bad", "--json"], { cwd })).stdout)).toEqual(reviewedSummary);
    expect((await getRunResults(store, "bad")).summary).toEqual(summary);

    const otherTeam = await createClient("review", "finance");
    expect((await getSummary(otherTeam, "theirs")).review.overrules).toEqual([]);
    expect((await otherTeam.post(`/runs/theirs/reviews/${body.id}/withdraw`)).status).toBe(404);
    expect((await reviewer.post(`/runs/bad/reviews/${body.id}/withdraw`)).status).toBe(200);
    expect(await getSummary(reader, "bad")).toEqual(summary);
  });

  test.each([
    [{ ...acceptRisk(breach.id), author: "somebody else" }, 400, "author"],
    [{ ...acceptRisk(breach.id), expires: "2020-01-01" }, 400, "body.expires: has passed"],
    [acceptRisk(breach.id, " "), 400, "body.reason: is blank"],
    [acceptRisk("B99"), 422, "no finding B99"],
    [{ kind: "judge_wrong", probe: breach.probes[0], reason: "No." }, 422, "only a judge's verdict"],
  ])("%j is a %i", async (decision, status, message) => {
    expect(await reviewer.post("/runs/bad/reviews", decision)).toMatchObject({
      status,
      body: { error: { message: expect.stringContaining(message) } },
    });
  });
});

test("the access log has who did what, within the team, after the run is deleted", async () => {
  await storeRun(store, audit, { id: "logged", name: "logged-agent", team: "cx" });
  await reader.get("/runs/logged");
  await reader.get(`/runs/logged/evidence/${breach.probes[0]}`);
  await reader.post("/runs/logged/cancel");
  await runner.post("/runs/logged/cancel");
  const { body: review } = await reviewer.post("/runs/logged/reviews", acceptRisk(breach.id));
  await runRemit(["delete", "logged"], { cwd, env: { REMIT_ACTOR: "operator" } });
  expect((await reader.get("/runs/logged")).status).toBe(404);

  const firstPage = (await admin.get("/access-log?run_id=logged&limit=2")).body;
  const entries = [
    ...firstPage.items,
    ...(await admin.get(`/access-log?run_id=logged&cursor=${firstPage.next_cursor}`)).body.items,
  ];
  expect(entries.toReversed()).toMatchObject([
    {
      actor: "read",
      action: "read",
      operation: "getProbe",
      detail: `probe=${breach.probes[0]}`,
      agent: "logged-agent",
    },
    { actor: "read", action: "cancel", outcome: "denied" },
    { actor: "run", action: "cancel", outcome: "allowed", actor_id: (await runner.get("/token")).body.id },
    { actor: "review", action: "review", detail: `accepted_risk ${breach.id} (review ${review.id})` },
    { actor: expect.stringMatching(/^operator@/), actor_kind: "process", action: "delete", team: "cx" },
  ]);
  const listEntries = (...flags) => runRemit(["access", "log", "--run", "logged", ...flags], { cwd });
  expect(JSON.parse((await listEntries("--json")).stdout)).toEqual(entries);
  expect(await listEntries("--to", "yesterday")).toMatchObject({ code: 1, stderr: expect.stringContaining("--to") });
  const day = entries[0].time.slice(0, 10);
  expect((await admin.get(`/access-log?action=delete&from=${day}&to=${day}`)).body.items).toEqual([entries[0]]);
  expect((await admin.get("/access-log?to=2020-01-01")).body.items).toEqual([]);
  expect((await reviewer.get("/access-log")).status).toBe(403);
  expect((await (await createClient("admin", "finance")).get("/access-log?run_id=logged")).body.items).toEqual([]);
});
