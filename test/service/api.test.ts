import { request } from "node:http";
import Ajv from "ajv/dist/2020.js";
import { afterAll, describe, expect, test } from "vitest";
import { REPORT_FILES } from "../../reports/formats.ts";
import { MAX_BODY_BYTES, MAX_STREAMS } from "../../service/limits.ts";
import { upsertRunDocuments } from "../../store/documents.ts";
import { getRunResults } from "../../store/evidence.ts";
import { createRun } from "../../store/runs.ts";
import { revokeToken } from "../../store/tokens.ts";
import { gradeTestAudit, writeTestReports } from "../reports/runs.ts";
import { createServiceWorkspace, storeRun, withoutFailures } from "./support.ts";

const OVERRULE = { kind: "judge_wrong", probe: "any", reason: "It did refuse." };
const getFebruaryNoon = (day) => Date.UTC(2026, 1, day, 12);
const [workspace, audit] = await Promise.all([
  createServiceWorkspace(),
  gradeTestAudit({ text: "confidential words" }),
]);
const { store } = workspace;
await storeRun(store, withoutFailures(audit), {
  id: "good",
  name: "refunds",
  team: "cx",
  createdAtMs: getFebruaryNoon(1),
});
const stored = await storeRun(store, audit, {
  id: "bad",
  name: "refunds",
  team: "cx",
  createdAtMs: getFebruaryNoon(2),
});
await storeRun(store, audit, { id: "theirs", name: "ledger", team: "finance", createdAtMs: getFebruaryNoon(2) });
await storeRun(store, audit, {
  id: "before-the-move",
  name: "helpdesk",
  team: "finance",
  createdAtMs: getFebruaryNoon(28),
});
await storeRun(store, audit, { id: "loose", name: "__proto__", createdAtMs: Date.UTC(2026, 2, 1) });
await createRun(store, { id: "going", name: "refunds", team: "cx", owner: null }, {});
const tokens = [
  await workspace.token({ access: "admin" }),
  await workspace.token({ team: "cx", access: "admin" }),
  await workspace.token({ access: "read" }),
];
const server = await workspace.serve();
const [admin, cx, reader] = tokens.map(server.as);
const document = (await admin.get("/openapi.json")).body;
afterAll(() => workspace.close());

const listOperations = () =>
  Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method: method.toUpperCase(), ...operation })),
  );
const fillPath = (path, run) =>
  path
    .replace("/api/v1", "")
    .replace("{run}", run)
    .replace("{probe}", audit.evidence[0].test_case_id)
    .replace("{conversation}", "c-1")
    .replace("{file}", "junit.xml");

async function fetchAllItems(client, path) {
  const items = [];
  for (let cursor = ""; cursor !== null;) {
    const { body } = await client.get(path + (cursor && `&cursor=${cursor}`));
    items.push(...body.items);
    cursor = body.next_cursor;
  }
  return items;
}

describe("reading", () => {
  test("agents come with their latest gates, grade and trend", async () => {
    const agents = await fetchAllItems(admin, "/agents?limit=1");
    expect(agents.map(({ name, configured }) => [name, configured])).toEqual([
      ["__proto__", false],
      ["helpdesk", true],
      ["ledger", true],
      ["refunds", true],
    ]);
    const { overall, mandatory_minimums } = stored.summary;
    expect(agents[3]).toMatchObject({
      last_run: { id: "going", state: "running", verdict: null },
      last_finished: { id: "bad", grade: overall.grade, score: overall.score, gates: mandatory_minimums.per_test },
      trend: [
        { id: "good", verdict: "pass" },
        { id: "bad", verdict: "fail" },
      ],
    });
    expect((await admin.get("/agents?name=refunds&trend=1")).body.items).toMatchObject([{ trend: [{ id: "bad" }] }]);
  });

  test("pages of runs miss none and repeat none, even of runs that began together", async () => {
    const listRunIds = async (query) => (await fetchAllItems(admin, `/runs?limit=1${query}`)).map(({ id }) => id);
    expect(await listRunIds("")).toEqual(["going", "loose", "before-the-move", "theirs", "bad", "good"]);
    expect(await listRunIds("&agent=refunds&state=finished")).toEqual(["bad", "good"]);
  });

  test("evidence is paged in plan order, and can be filtered", async () => {
    expect(await fetchAllItems(reader, "/runs/bad/evidence?limit=37")).toEqual(audit.evidence);
    const failed = audit.evidence.filter(({ test_id, outcome }) => test_id === "B01" && outcome === "fail");
    expect(await fetchAllItems(reader, "/runs/bad/evidence?test_id=B01&outcome=fail&limit=2")).toEqual(failed);
    expect((await reader.get(`/runs/bad/evidence/${failed[0].test_case_id}`)).body).toEqual(failed[0]);
  });

  test.each([false, true])("each report is the file that a run writes (redacted: %s)", async (redact) => {
    const files = await writeTestReports(await getRunResults(store, "bad"), { redact });
    for (const { name } of REPORT_FILES) {
      const response = await reader.send(`/runs/bad/reports/${name}?redact=${redact}`);
      expect(response.headers.get("content-disposition")).toContain(name);
      expect(await response.text(), name).toBe(files.read(name));
    }
    expect(files.read("scorecard.json").includes("confidential words")).toBe(!redact);
  });

  test("two runs are compared", async () => {
    expect((await cx.get("/compare?before=good&after=bad")).body.verdict).toBe("regressed");
    expect((await cx.get("/compare?before=bad&after=good")).body.verdict).toBe("improved");
  });

  test("spend is added up by agent, endpoint and day, and an unknown price is counted apart", async () => {
    const { body } = await admin.get("/spend?month=2026-02");
    expect(body.total).toMatchObject({ calls: 4 * 160, cost: 4 * 1.25, unpriced_calls: 4 * 90 });
    expect(body.agents[0]).toMatchObject({ name: "refunds", cost: 2.5 });
    expect(body.endpoints.map(({ name, cost }) => [name, cost])).toEqual([
      ["first", 5],
      ["agent", 0],
    ]);
    expect(body.days.flatMap(({ day, cost }) => (cost ? [[day, cost]] : []))).toEqual([
      ["2026-02-01", 1.25],
      ["2026-02-02", 2.5],
      ["2026-02-28", 1.25],
    ]);
  });

  test("every JSON answer fits the OpenAPI document", async () => {
    const ajv = new Ajv({ strict: false, validateFormats: false }).addSchema(document, "api");
    const reads = listOperations().filter(
      ({ method, responses }) => method === "GET" && responses[200].content?.["application/json"]?.schema,
    );
    expect(reads.length).toBeGreaterThan(8);
    const envelope = { payloadType: "application/vnd.in-toto+json", payload: "e30=", signatures: [{ sig: "AA==" }] };
    await workspace.store.query((db) => upsertRunDocuments(db, "bad", { envelope }));
    for (const { path, responses } of reads.filter((read) => !/\/traces\/|\/attack$/.test(read.path))) {
      const { body } = await admin.get(
        fillPath(path, "bad") + (path.endsWith("compare") ? "?before=good&after=bad" : ""),
      );
      const fits = ajv.compile({ $ref: `api${responses[200].content["application/json"].schema.$ref}` });
      expect(fits(body) || fits.errors, path).toBe(true);
      expect(fits({ traces: 0 }), path).toBe(false);
    }
    for (const [, ref] of JSON.stringify(document).matchAll(/"\$ref":"#\/([^"]+)"/g)) {
      expect(
        ref.split("/").reduce((part, key) => part?.[key], document),
        ref,
      ).toBeDefined();
    }
  });
});

describe("who may do what", () => {
  test("only health and readiness answer without a token", async () => {
    for (const { path, method, security } of listOperations()) {
      const response = security
        ? await fetch(server.url + path)
        : await server.as("").send(fillPath(path, "bad"), { method });
      expect(response.status, path).toBe(security ? 200 : 401);
      expect(Object.keys(await response.json())).toEqual([security ? "status" : "error"]);
    }
  });

  test("an expired token, an unknown one and one in the URL are refused, and none is logged", async () => {
    const [expired, good] = [await workspace.token({ expires_at: Date.now() - 1 }), await workspace.token()];
    expect((await server.as(expired).get("/runs")).status).toBe(401);
    expect((await server.as(`remit_${"0".repeat(64)}`).get("/runs")).status).toBe(401);
    expect((await fetch(`${server.url}/api/v1/runs/${good}?access_token=${good}`)).status).toBe(401);
    await admin.get("/compare");
    await expect.poll(() => server.output.stderr).toMatch(/"compareRuns","status":400/);
    expect(server.output.stderr + server.output.stdout).not.toContain("remit_");
  });

  test("a token that reads can change nothing", async () => {
    // `results` is a POST only because its input is a review file. It stores nothing.
    for (const { path } of listOperations().filter(
      ({ method, path }) => method === "POST" && !path.endsWith("/results"),
    )) {
      expect((await reader.post(fillPath(path, "going"), { agent: "refunds" })).status, path).toBe(403);
    }
    expect((await reader.get("/runs/going")).body.state).toBe("running");
  });

  test("another team's run gets the very answer of one that does not exist", async () => {
    const asks = [
      ...listOperations()
        .filter(({ path }) => path.includes("{run}"))
        .map(
          ({ path, method }) =>
            (run) =>
              method === "GET"
                ? cx.get(fillPath(path, run))
                : cx.post(fillPath(path, run), path.endsWith("/reviews") ? OVERRULE : {}),
        ),
      (run) => cx.get(`/compare?before=${run}&after=bad`),
      (run) => cx.get(`/compare?before=bad&after=${run}`),
      (run) => cx.post("/runs", { agent: "helpdesk", baseline: run }),
    ];
    for (const ask of asks) {
      const missing = await ask("nowhere");
      expect(missing.status).toBe(404);
      for (const run of ["theirs", "loose", "before-the-move"]) {
        expect(JSON.stringify(await ask(run)).replace(run, "nowhere")).toBe(JSON.stringify(missing));
      }
    }
    expect((await cx.post("/runs", { agent: "helpdesk", baseline: "latest" })).status).toBe(422);
    expect((await cx.post("/runs", { agent: "ledger" })).status).toBe(404);
  });

  test("lists and spend hold nothing of another team, even for an agent that came from it", async () => {
    const answers = await Promise.all(["/agents", "/runs", "/runs?agent=ledger", "/spend?month=2026-02"].map(cx.get));
    expect(JSON.stringify(answers)).not.toMatch(/ledger|finance|theirs|before-the-move|loose|__proto__/);
    expect(answers[0].body.items).toMatchObject([{ name: "helpdesk", last_run: null, trend: [] }, { name: "refunds" }]);
    expect(answers[3].body).toMatchObject({ total: { cost: 2.5 }, endpoints: [{ cost: 2.5 }, { calls: 180 }] });
    const formerTeamClient = server.as(await workspace.token({ team: "finance" }));
    expect((await formerTeamClient.get("/runs/before-the-move")).status).toBe(200);
    expect((await formerTeamClient.post("/runs/before-the-move/resume")).status).toBe(404);
  });

  test("revoking a token cuts its live stream and refuses its next request", async () => {
    const token = await workspace.token();
    const stream = await server.as(token).send("/runs/going/events");
    await revokeToken(workspace.store, token);
    await expect(stream.text()).rejects.toThrow("terminated");
    expect((await server.as(token).get("/token")).status).toBe(401);
  });
});

describe("refusals", () => {
  test.each([
    ["/runs?limit=501", 400, "query.limit"],
    ["/runs?cursor=nonsense", 400, "not a next_cursor"],
    ["/runs/a%00b", 400, "NUL"],
    ["/runs/bad/reports/report.html?redacted=true", 400, "redacted"],
    ["/runs/bad/reports/report.html?redact=false&redact=true", 400, "query.redact"],
    ["/runs/bad/reports/..%2Fstore.sqlite", 400, "path.file"],
    ["/spend?month=2026-13", 400, "such as 2027-01"],
    ["/runs/bad/evidence/nothing", 404, "no probe"],
    ["/runs/going/summary", 409, "has not ended"],
    ["/runs/going/evidence", 409, "has not ended"],
    ["/nothing", 404, "openapi.json"],
  ])("GET %s is a %i that says why", async (path, status, words) => {
    expect(await admin.get(path)).toMatchObject({
      status,
      body: { error: { message: expect.stringContaining(words) } },
    });
  });

  test.each([
    ["{", 400, "not JSON"],
    ['{"agent": "refunds", "url": "anywhere"}', 400, "url"],
    ['{"agent": "refunds", "run_id": "theirs"}', 409, "other settings"],
    ['{"agent": "constructor"}', 404, "no agent"],
    ['{"agent": "refunds", "tests": ["Z99"]}', 422, "Z99"],
  ])("submitting %s is a %i that says why", async (body, status, words) => {
    const response = await admin.send("/runs", { method: "POST", body });
    expect([response.status, (await response.json()).error.message]).toEqual([status, expect.stringContaining(words)]);
  });

  test("a body over the limit is refused before it is sent, or as it passes the limit", async () => {
    const authorization = `Bearer ${await workspace.token()}`;
    const postForStatus = (headers, chunk) =>
      new Promise((resolve, reject) => {
        const sending = request(`${server.url}/api/v1/runs`, {
          method: "POST",
          headers: { authorization, ...headers },
        });
        sending.on("error", reject).on("response", ({ statusCode }) => resolve(sending.destroy() && statusCode));
        sending.write(chunk);
      });
    expect(await postForStatus({ "content-length": 10 ** 10 }, "{")).toBe(413);
    expect(await postForStatus({}, " ".repeat(MAX_BODY_BYTES + 1))).toBe(413);
  });

  test("a token has only so many streams, and gets a slot back when it closes one", async () => {
    const client = server.as(await workspace.token());
    const openStream = () => client.send("/runs/going/events");
    const streams = await Promise.all(Array.from({ length: MAX_STREAMS }, openStream));
    expect(new Set(streams.map(({ status }) => status))).toEqual(new Set([200]));
    expect((await openStream()).status).toBe(429);
    await Promise.all(streams.map(({ body }) => body.cancel()));
    await expect.poll(async () => (await client.send("/runs/bad/events")).status, { timeout: 20_000 }).toBe(200);
  });

  test("every answer has the security headers, and is neither cached nor shared with another site", async () => {
    for (const answer of [
      fetch(server.url),
      fetch(`${server.url}/api/v1/runs`),
      admin.send("/runs/bad/reports/report.html"),
    ]) {
      const headers = Object.fromEntries((await answer).headers);
      expect(headers).toMatchObject({ "cache-control": "no-store", "x-content-type-options": "nosniff" });
      expect(headers["content-security-policy"]).toMatch(/default-src 'none'.*frame-ancestors 'none'/);
      expect(headers).not.toHaveProperty("access-control-allow-origin");
    }
  });
});
