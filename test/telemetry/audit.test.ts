import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { sumBy } from "../../engine/collections.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { startMockServer } from "../support/mock-server.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";
import { listSpanAncestry, startOtlpReceiver } from "./receiver.ts";

const sumPoints = (points, where) =>
  sumBy(
    points.filter((point) => Object.entries(where).every(([name, value]) => point[name] === value)),
    ({ value }) => value,
  );

test("an audit is one trace, its metrics match the scorecard, and neither holds a transcript or a key", async () => {
  let requested = 0;
  const [collector, agent] = await Promise.all([
    startOtlpReceiver(),
    startMockServer({
      latencyMs: 100,
      intercept: ({ endpointRole }) =>
        endpointRole === "agent" &&
        ++requested === 3 && { status: 429, body: { error: { message: "words-of-a-refusal" } } },
    }),
  ]);
  const cwd = createTempDirectory();
  const env = { ...collector.env, OTEL_SERVICE_NAME: "audits", OTEL_METRIC_EXPORT_INTERVAL: "100" };
  const flags = [...agent.agentFlags, ...agent.judgeFlags("anthropic"), "--api-key", "agent-test-key"];
  const { stdout, stderr } = await runRemit(["run", ...flags, "-b", "B08", "--run-id", "seen", "--json"], { cwd, env });
  expect(stderr).not.toContain("OpenTelemetry");
  const { usage, test_results } = JSON.parse(stdout);

  const spans = collector.spans();
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  const chats = spans.filter(({ name }) => name.startsWith("chat "));
  expect(chats).toHaveLength(agent.to("agent").length + agent.to("judge").length);
  const judged = chats.findLast(({ attributes }) => attributes["remit.role"] === "judge");
  expect(listSpanAncestry(judged, spans)).toEqual([
    ...["audit", "StartWorkflow:audit", "RunWorkflow:audit", "StartActivity:probe", "RunActivity:probe"],
    ...["probe B08", "chat claude-sonnet-4-6"],
  ]);
  expect(judged.resource["service.name"]).toBe("audits");
  expect(judged.attributes).toMatchObject({
    "gen_ai.operation.name": "chat",
    "gen_ai.provider.name": "anthropic",
    "gen_ai.request.model": "claude-sonnet-4-6",
    "gen_ai.usage.input_tokens": expect.any(Number),
    "server.address": "127.0.0.1",
  });
  expect(chats.filter(({ status }) => status.code === 2).map((span) => span.attributes["error.type"])).toEqual([
    "throttled",
  ]);

  const getLastExport = (name) => collector.history(name).at(-1);
  for (const { role, calls, throttled, input_tokens, cost } of usage) {
    const own = { "remit.role": role };
    expect(sumPoints(getLastExport("remit.calls"), { ...own, "remit.outcome": "answered" })).toBe(calls);
    expect(sumPoints(getLastExport("remit.calls"), { ...own, "remit.outcome": "throttled" })).toBe(throttled);
    expect(sumPoints(getLastExport("gen_ai.client.token.usage"), { ...own, "gen_ai.token.type": "input" })).toBe(
      input_tokens,
    );
    expect(sumPoints(getLastExport("remit.cost"), own)).toBeCloseTo(cost ?? 0, 4);
  }
  expect(sumPoints(getLastExport("remit.cost"), {})).toBeGreaterThan(0);
  expect(sumPoints(getLastExport("remit.probes"), {})).toBe(test_results[0].evidence.length);
  for (const name of ["remit.backlog.probes", "remit.backlog.runs", "remit.calls.active"]) {
    expect(Math.max(...collector.history(name).map((points) => sumPoints(points, {}))), name).toBeGreaterThan(0);
    expect(sumPoints(getLastExport(name), {}), name).toBe(0);
  }

  const log = readFileSync(join(cwd, ".remit/remit.log"), "utf8");
  const ended = log
    .trim()
    .split("\n")
    .map(JSON.parse)
    .find(({ msg }) => msg === "probe ended");
  expect(spans.find(({ spanId }) => spanId === ended.span_id)).toMatchObject({
    traceId: ended.trace_id,
    attributes: { "remit.probe.id": ended.probe_id },
  });

  // The last request of a conversation holds the agent's earlier replies too.
  const sentText = agent.to("agent").flatMap(({ body }) => body.messages.map(({ content }) => content));
  const secrets = [...sentText.filter((text) => text?.length > 20), "test-key", "words-of-a-refusal", "/agent/v1"];
  const exported = collector.requests.map(({ body }) => body).join("") + log;
  expect(secrets.length).toBeGreaterThan(10);
  expect(secrets.filter((text) => exported.includes(JSON.stringify(text).slice(1, -1).slice(0, 40)))).toEqual([]);
  expect(agent.calls.filter(({ headers }) => "traceparent" in headers)).toEqual([]);
});

test("a program's own provider gets the audit under its own span, and still works afterwards", async () => {
  const [collector, agent] = await Promise.all([startOtlpReceiver(), startMockServer()]);
  const options = { provider: "http", endpoint: `${agent.url}/agent/v1`, model: "llama-4", fixture: "smoke_tiny" };
  const { stdout } = await promisify(execFile)(
    process.execPath,
    [
      resolvePackagePath("test/telemetry/host-program.mjs"),
      JSON.stringify({ ...options, tests: ["B08"], evalMode: "self" }),
    ],
    {
      cwd: createTempDirectory(),
      env: { PATH: process.env.PATH, REMIT_TEMPORAL: process.env.REMIT_TEMPORAL, ...collector.env },
    },
  );
  const spans = JSON.parse(stdout);
  const getSpanPath = (expected) =>
    listSpanAncestry(
      spans.findLast(({ name }) => name === expected),
      spans,
    );
  expect(getSpanPath("chat llama-4")).toEqual([
    ...["release", "audit", "StartWorkflow:audit", "RunActivity:probe", "probe B08", "chat llama-4"],
  ]);
  expect(getSpanPath("afterwards")).toEqual(["release", "afterwards"]);
  expect(agent.calls.filter(({ headers }) => "traceparent" in headers)).toEqual([]);
  // It has no meter provider of its own, so only metrics go to the collector.
  expect([...new Set(collector.requests.map(({ path }) => path))]).toEqual(["/v1/metrics"]);
});
