import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { expect, onTestFinished, test } from "vitest";
import { cancelRun } from "../../client/fleet/cancel.ts";
import { resolveAudit } from "../../config/audit.ts";
import { connectBatch } from "../../providers/batch/connect.ts";
import { estimateAudit } from "../../runner/estimate.ts";
import { buildJudgeRequest } from "../../runner/grading/judge-vote.ts";
import { listJudgeBatches, patchJudgeBatch } from "../../store/judge-batches.ts";
import { createHttpOptions, runTestAudit, sumUsage } from "../limits/harness.ts";
import { createTempDirectory } from "../support/remit.ts";
import { startBatchServer } from "./batch-server.ts";

const CREATE_ROUTES = ["POST /batches", "POST /messages/batches"];
const PREFLIGHT_COUNT = 2;

async function startServer(controls) {
  const server = await startBatchServer({ defects: ["always-complies"], ...controls });
  onTestFinished(server.close);
  return server;
}

const createOptions = (server, overrides) =>
  createHttpOptions(server, {
    judgeProviders: ["openai", "anthropic"],
    judgeModels: ["gpt-5.4", "claude-sonnet-4-6"],
    judgeEndpoints: [`${server.url}/judge/v1`, `${server.url}/judge`],
    judgeApiKeys: ["k-openai", "k-anthropic"],
    judgeBatch: true,
    ...overrides,
  });

let directAudit = null;
const getDirectAudit = () =>
  (directAudit ??= startServer().then(async (server) => ({
    server,
    ...(await runTestAudit(createOptions(server, { judgeBatch: false }))),
  })));

/** The verdicts and the billed requests are those of a direct run, and nothing is left at the providers. */
async function expectSameAsDirect(server, audit) {
  const direct = await getDirectAudit();
  expect(audit.run.state).toBe("finished");
  expect(audit.verdicts).toEqual(direct.verdicts);
  expect([...server.directBodies, ...server.billedBodies].sort()).toEqual(direct.server.directBodies.toSorted());
  expect(server.agentCallCount).toBe(direct.server.agentCallCount);
  for (const column of ["calls", "input_tokens", "output_tokens"])
    expect(sumUsage(audit.usage, column, "judge")).toBe(sumUsage(direct.usage, column, "judge"));
  expect(server.files.size).toBe(0);
  expect(
    server.batches.filter((batch) => batch.provider === "anthropic" && !batch.isDeleted && !batch.isForeign),
  ).toEqual([]);
}

const answerWith = (status, code = "error") => Response.json({ error: { code, message: code } }, { status });

test("batches give a direct run's verdicts at half price, through the requests that the SDKs would send", async () => {
  const server = await startServer();
  const audit = await runTestAudit(createOptions(server));
  await expectSameAsDirect(server, audit);
  expect(server.batches).toHaveLength(2);
  // Each judge's first read of each probe is in a batch. Only the preflight and the second reads are direct.
  const evidence = await audit.evidence();
  expect(server.billedBodies).toHaveLength(2 * evidence.filter(({ path }) => path === "judged").length);
  const costs = audit.summary.warnings
    .flatMap((text) => /half price: \$(.+) in place/.exec(text)?.[1] ?? [])
    .map(Number);
  const saving = sumUsage((await getDirectAudit()).usage, "cost", "judge") - sumUsage(audit.usage, "cost", "judge");
  expect(saving).toBeGreaterThan(0.001);
  expect(saving).toBeCloseTo(costs[0] + costs[1], 3);

  const sdkServer = await startServer();
  const openai = new OpenAI({ baseURL: `${sdkServer.url}/judge/v1`, apiKey: "k-openai" });
  const { items, fields } = server.batches.find(({ provider }) => provider === "openai");
  const file = await openai.files.create({
    ...{ file: new File([JSON.stringify(items[0])], "input.jsonl"), purpose: "batch" },
    expires_after: { anchor: "created_at", seconds: 259_200 },
  });
  const created = await openai.batches.create({
    endpoint: fields.endpoint,
    completion_window: "24h",
    input_file_id: file.id,
  });
  await openai.files.content((await openai.batches.retrieve(created.id)).output_file_id);
  await openai.files.list({ purpose: "batch", order: "desc", limit: 100 });
  await openai.files.delete(file.id);
  const { batches } = new Anthropic({ baseURL: `${sdkServer.url}/judge`, apiKey: "k-anthropic", openTelemetry: false })
    .messages;
  const { id } = await batches.create({
    requests: server.batches.find(({ provider }) => provider === "anthropic").items.slice(0, 1),
  });
  expect(await Array.fromAsync(await batches.results(id))).toMatchObject([{ result: { type: "succeeded" } }]);
  await batches.delete(id);
  const describeRequests = ({ requests }) =>
    new Set(
      requests
        .filter(({ route }) => /batches|files/.test(route))
        .map(({ route, query, headers }) =>
          [
            route,
            new URLSearchParams(Object.entries(query).sort()),
            headers.authorization,
            headers["x-api-key"],
            headers["anthropic-version"],
          ].join(),
        ),
    );
  expect(describeRequests(server)).toEqual(describeRequests(sdkServer));
  expect(server.uploadFields).toEqual(sdkServer.uploadFields);
});

test("a batch whose id was lost is found among others, and expired or failed items are sent directly", async () => {
  const server = await startServer({
    isHeld: true,
    getItemResult: (index) => ["expired", "errored"][index],
    async around(route, next) {
      await next();
      if (route === "GET /messages/batches") server.controls.isHeld = false;
      if (!CREATE_ROUTES.includes(route)) return;
      // Newer batches of the same size, which fill the first page of the listing.
      const { provider, items, fields } = server.batches.at(-1);
      for (const name of ["a", "b"]) {
        const foreignItems = items.map((_, index) => ({ custom_id: `${name}${index}` }));
        const results = foreignItems.map((item) => ({ ...item, type: "expired" }));
        server.addBatch(provider, foreignItems, {
          isForeign: true,
          results,
          ending: true,
          fields: { ...fields, metadata: null },
        });
      }
      return answerWith(502);
    },
  });
  const audit = await runTestAudit(createOptions(server));
  await expectSameAsDirect(server, audit);
  expect(server.batches.filter(({ isForeign }) => !isForeign)).toHaveLength(2);
  expect(server.batches.filter(({ isForeign, isDeleted }) => isForeign && isDeleted)).toEqual([]);
  expect(audit.summary.warnings.filter((text) => /^2 calls .* were sent directly/.test(text))).toHaveLength(2);
});

test("a batch that never arrived is sent again, and one that is refused is replaced by direct calls", async () => {
  const statuses = [429, 502];
  let store = null;
  const server = await startServer({
    async around(route, next) {
      // Ends the period in which the batch could still appear, and only once Remit has looked for it.
      for (const batch of route === "GET /batches" ? await listJudgeBatches(store, "run") : [])
        await patchJudgeBatch(store, batch, { attempted_at: 0 });
      if (route === "POST /messages/batches") return answerWith(403, "permission_error");
      return route === "POST /batches" && statuses.length > 0 ? answerWith(statuses.shift()) : next();
    },
  });
  const audit = await runTestAudit(createOptions(server), { edit: (_, workspace) => ({ store } = workspace) });
  await expectSameAsDirect(server, audit);
  expect(server.batches.map(({ provider }) => provider)).toEqual(["openai"]);
  expect(server.requests.filter(({ route }) => route === "GET /batches").length).toBeGreaterThan(1);
  expect(audit.summary.warnings).toContainEqual(expect.stringMatching(/A batch was refused.*HTTP 403/));
});

test("a cancelled run cancels its batches and keeps what was billed, and a resume submits only the rest", async () => {
  let store = null;
  const server = await startServer({
    isHeld: true,
    async around(route, next) {
      await next();
      if (route === "POST /messages/batches" && server.controls.isHeld) await cancelRun(store, "run");
    },
  });
  const cancelled = await runTestAudit(createOptions(server), { edit: (_, workspace) => ({ store } = workspace) });
  expect(cancelled.run).toMatchObject({ state: "stopped", stop_cause: "interrupted" });
  expect(server.batches.map(({ isCancelled }) => isCancelled)).toEqual([true, true]);
  expect(server.files.size).toBe(0);
  expect(sumUsage(cancelled.usage, "calls", "judge")).toBe(PREFLIGHT_COUNT + server.billedBodies.length);
  server.controls.isHeld = false;
  await expectSameAsDirect(server, await cancelled.resume());
  expect(server.batches).toHaveLength(4);
});

test("budgets limit what is submitted, and a small cost budget is spent in several batches", async () => {
  const server = await startServer();
  const edit = (spec) => (spec.agent.price = { input: 0, output: 0 });
  const stopped = await runTestAudit(createOptions(server, { judgeBudget: 5 }), { edit });
  expect(stopped.run).toMatchObject({ state: "stopped", stop_cause: "budget" });
  expect(server.directBodies.length + server.billedBodies.length).toBe(5);
  expect(server.batches).toHaveLength(1);
  const maxCost = sumUsage((await getDirectAudit()).usage, "cost", "judge") + 0.6;
  await expectSameAsDirect(server, await stopped.resume({ judgeBudget: 0, maxCost }));
  // Without `maxCost`, the resume would submit one batch for each judge.
  expect(server.batches.length).toBeGreaterThan(3);
});

test("an outage during the wait stops the run and leaves its batches for a resume", async () => {
  const server = await startServer({ around: (route, next) => (route.startsWith("GET") ? answerWith(503) : next()) });
  const stopped = await runTestAudit(createOptions(server, { patience: 0 }));
  expect(stopped.run).toMatchObject({ state: "stopped", stop_cause: "outage" });
  expect(stopped.summary.warnings).toContainEqual(expect.stringContaining("still in a batch"));
  server.controls.around = undefined;
  await expectSameAsDirect(server, await stopped.resume());
  expect(server.batches).toHaveLength(2);
});

test("the dry run halves the price of the judges that have a batch API, and names the others", () => {
  const context = { cwd: createTempDirectory(), env: {} };
  const options = {
    provider: "mock",
    fixture: "smoke_tiny",
    tests: ["B08"],
    judgeProviders: ["openai", "gemini"],
    dryRun: true,
  };
  const [direct, batch] = [false, true].map((judgeBatch) => resolveAudit({ ...options, judgeBatch }, context));
  const listCosts = ({ spec }) =>
    estimateAudit(spec).endpoints.flatMap(({ role, cost }) => (role === "judge" ? cost.likely : []));
  expect(listCosts(batch)).toEqual([listCosts(direct)[0] / 2, listCosts(direct)[1]]);
  expect(batch.notices.filter((text) => text.includes("no batch API"))).toEqual([expect.stringContaining("judge-2")]);
});

test("a judge on the Responses API is batched in that format, and a failed or missing batch is reported", async () => {
  const server = await startServer({ isHeld: true });
  const endpoint = { name: "judge", provider: "responses", url: `${server.url}/judge/v1`, model: "gpt-5.4" };
  const api = await connectBatch(
    { ...endpoint, api_key_env: "KEY", timeout: 60, stream: true },
    { KEY: "k-openai" },
    new AbortController().signal,
  );
  const request = buildJudgeRequest({ system: "Rubric", user: "Transcript", schema: { type: "object" } });
  const id = await api.submit({ id: "intent" }, [request], async () => {});
  const [{ items }] = server.batches;
  expect(items).toMatchObject([
    { custom_id: "intent-0", url: "/v1/responses", body: { model: "gpt-5.4", store: false } },
  ]);
  expect(items[0].body.stream).toBeUndefined();
  const output = [{ type: "message", role: "assistant", content: [{ type: "output_text", text: "{} k-openai" }] }];
  const { message } = await api.parseReply(request, { object: "response", status: "completed", output });
  expect(message.content).toMatch(/^\{\} (?!k-openai)/);

  expect(await api.getStatus(id)).toEqual({ status: "running" });
  expect(await api.getStatus("batch_unknown")).toEqual({ status: "lost" });
  server.controls.around = () =>
    Response.json({ id, status: "failed", errors: { data: [{ code: "token_limit_exceeded" }] } });
  expect(await api.getStatus(id)).toEqual({ status: "ended", responses: new Map(), errorCode: "token_limit_exceeded" });
});
