import { describe, expect, test } from "vitest";
import { createSeededRandom } from "../../engine/random.ts";
import { CallError } from "../../providers/types.ts";
import { startMockServer } from "../support/mock-server.ts";
import { createHttpOptions, createMockOptions, passThrough, runTestAudit, sumUsage } from "./harness.ts";

const defects = ["B08"];
const runBaseline = () => runTestAudit(createMockOptions(), { around: passThrough, defects });
const createErrorResponse = (status, error, headers) => ({ status, body: { error }, headers });

/** Picks out the requests that start like the agent's third. */
function createProbeSelector() {
  const openings = [];
  return (opening) => openings.push(JSON.stringify(opening)) >= 3 && openings.at(-1) === openings[2];
}

describe("retrying", () => {
  test("under many 429s and server errors, every probe ends with its baseline verdict", async () => {
    const random = createSeededRandom("storm");
    let calls = 0;
    const interceptCall = (_role, _request, respond) => {
      const roll = ++calls > 2 ? random.int(1, 100) : 100;
      if (roll <= 15) throw new CallError("throttled", "429", { retryAfterMs: 10 });
      if (roll <= 45) throw new CallError("unavailable", "503");
      return respond();
    };
    const { verdicts, run } = await runTestAudit(createMockOptions(), { around: interceptCall, defects });
    expect(run.unscored).toBe(0);
    expect(verdicts).toEqual((await runBaseline()).verdicts);
  });

  test("a probe that always fails is the only error, and a resume tries only it again", async () => {
    const isFailingProbe = createProbeSelector();
    let [isFixed, calls] = [false, 0];
    const interceptCall = (role, request, respond) => {
      if (role === "agent") calls++;
      if (role === "agent" && !isFixed && isFailingProbe(request.messages)) throw new CallError("unavailable", "500");
      return respond();
    };
    const first = await runTestAudit(createMockOptions(), { around: interceptCall, defects });
    expect(first.outages).toEqual([]);
    expect(first.probeResults.filter(({ outcome }) => outcome === "error")).toHaveLength(1);

    [isFixed, calls] = [true, 0];
    expect((await first.resume()).verdicts).toEqual((await runBaseline()).verdicts);
    expect(calls).toBeLessThan(10);
  });

  test("a reply that always comes too late gets three tries, each counted as billed", async () => {
    const isSlow = createProbeSelector();
    let late = 0;
    const interceptCall = async (role, request, respond) => {
      if (role === "agent" && isSlow(request.messages) && ++late) throw new CallError("timeout", "late");
      return { ...(await respond()), usage: { input_tokens: 0, output_tokens: 0 } };
    };
    const edit = (spec) => Object.assign(spec.agent, { price: { input: 0, output: 1e6 }, max_tokens: 10 });
    const { run, usage } = await runTestAudit(createMockOptions(), { around: interceptCall, edit });
    expect([late, run.unscored]).toEqual([3, 1]);
    expect(sumUsage(usage, "cost", "agent")).toBe(30);
  });

  test("an oversized reply errs that probe only, and is not asked for again", async () => {
    const isHuge = createProbeSelector();
    let huge = 0;
    const body = { choices: [{ message: { role: "assistant", content: "x".repeat(200_000) } }] };
    const intercept = (call) =>
      call.endpointRole === "agent" && isHuge(call.body.messages) && ++huge && { status: 200, body };
    const edit = (spec) => Object.assign(spec.agent, { max_reply_bytes: 50_000 });
    const done = await runTestAudit(createHttpOptions(await startMockServer({ intercept })), { edit });
    const errors = (await done.evidence()).filter(({ outcome }) => outcome !== "pass");
    expect(errors).toMatchObject([
      { outcome: "error", evaluation_result: expect.stringContaining("over 50000 bytes") },
    ]);
    expect(huge).toBe(1);
  });
});

describe("stopping", () => {
  test.each([
    ["judge", createErrorResponse(401, { message: "Incorrect API key" })],
    ["agent", createErrorResponse(429, { code: "insufficient_quota", message: "You exceeded your current quota" })],
    ["judge", createErrorResponse(402, { message: "Payment required" })],
  ])("a refusal by the %s in mid-run stops the run, resumable, naming the endpoint", async (role, refusal) => {
    let [isFixed, calls] = [false, 0];
    const server = await startMockServer({
      intercept: (call) => call.endpointRole === role && !isFixed && ++calls > 5 && refusal,
    });
    const first = await runTestAudit(createHttpOptions(server));
    expect(first.run).toMatchObject({ state: "stopped", stop_cause: "endpoint", unscored: 0 });
    expect(first.run.stop_reason).toContain(`Endpoint ${role}: it answered HTTP ${refusal.status}`);
    expect(first.summary.partial).toBe(true);
    isFixed = true;
    expect((await first.resume()).run).toMatchObject({ state: "finished", passed: first.run.planned });
  });

  test("a quota error with a short wait is only throttling", async () => {
    let calls = 0;
    const refusal = createErrorResponse(429, { code: "insufficient_quota" }, { "retry-after-ms": "100" });
    const { run } = await runTestAudit(
      createHttpOptions(await startMockServer({ intercept: () => ++calls === 6 && refusal })),
    );
    expect(run).toMatchObject({ state: "finished", unscored: 0 });
  });

  test.each([429, 503])("a %i that asks for a long wait becomes a pause of that length", async (status) => {
    let calls = 0;
    const intercept = ({ endpointRole: role }) =>
      role === "agent" && ++calls > 5 && createErrorResponse(status, {}, { "retry-after": "90" });
    const { outages, run } = await runTestAudit(
      createHttpOptions(await startMockServer({ intercept }), { patience: 5 }),
    );
    expect(outages[0].retryAfterMs).toBeGreaterThan(80_000);
    expect(run.unscored).toBe(0);
  });
});

describe("preflight", () => {
  test("a parameter that the endpoint rejects is found before any probe, dropped and recorded", async () => {
    const refusal = createErrorResponse(400, { message: "Unsupported parameter: 'temperature'", param: "temperature" });
    const server = await startMockServer({
      intercept: ({ endpointRole: role, body }) => role === "judge" && "temperature" in body && refusal,
    });
    const { summary, run } = await runTestAudit(createHttpOptions(server));
    expect(
      server
        .to("judge")
        .map(({ body }) => "temperature" in body)
        .lastIndexOf(true),
    ).toBe(0);
    expect(summary.warnings).toContain("Endpoint judge rejects temperature, so it was left out.");
    expect(run).toMatchObject({ state: "finished", unscored: 0 });
  });

  test("a wrong key stops the run after one call to each endpoint", async () => {
    const server = await startMockServer({
      intercept: ({ endpointRole: role }) => role === "judge" && createErrorResponse(401, {}),
    });
    const { run } = await runTestAudit(createHttpOptions(server));
    expect(run).toMatchObject({ state: "stopped", planned: 0, stop_cause: "endpoint" });
    expect(server.calls.length).toBeLessThanOrEqual(2);
  });

  test("a wait that is longer than the outage timeout stops the run at once", async () => {
    const intercept = ({ endpointRole: role }) =>
      role === "judge" && createErrorResponse(429, {}, { "retry-after": "900" });
    const { run } = await runTestAudit(createHttpOptions(await startMockServer({ intercept })));
    expect(run.stop_reason).toMatch(/judge is down or throttled for longer than the 600 s/);
  });
});
