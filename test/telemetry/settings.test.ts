import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { observer } from "../../platform/observer.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { withTelemetry } from "../../workers/telemetry.ts";
import { findFreePort } from "../../workers/temporal-server.ts";
import { waitUntil } from "../support/mock-server.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";
import { startOtlpReceiver } from "./receiver.ts";

const usage = { input_tokens: 7, output_tokens: 3 };

/** Makes one call with these settings, and gives the warnings. */
async function recordOneCall(env, { url, model } = {}) {
  const warnings = [];
  const callee = { role: "agent", endpoint: { name: "bot", provider: "gemini", model: "m", url } };
  await withTelemetry({ env, warn: (problem) => warnings.push(problem) }, () =>
    observer.traceCall(callee, usage, async () => ({ usage, model })),
  );
  return warnings;
}

test("protobuf is the default, and a signal's own endpoint and headers win", async () => {
  const { url, requests } = await startOtlpReceiver();
  const warnings = await recordOneCall({
    OTEL_EXPORTER_OTLP_ENDPOINT: `${url}/otlp/`,
    OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${url}/spans`,
    OTEL_EXPORTER_OTLP_HEADERS: "authorization=Bearer%20a==, x-team=all",
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: "x-team=traces",
  });
  expect(warnings).toEqual([]);
  expect(requests.map(({ path, headers }) => [path, headers["x-team"]]).sort()).toEqual([
    ["/otlp/v1/metrics", "all"],
    ["/spans", "traces"],
  ]);
  for (const { headers, body } of requests) {
    expect(headers).toMatchObject({ "content-type": "application/x-protobuf", authorization: "Bearer a==" });
    expect(body.includes("gcp.gemini")).toBe(true);
  }
});

test.each([
  [{ OTEL_SDK_DISABLED: "TRUE" }, [], null],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: " " }, [], null],
  [{ OTEL_METRICS_EXPORTER: "none" }, ["/v1/traces"], null],
  [{ OTEL_TRACES_EXPORTER: "zipkin" }, ["/v1/metrics"], "must be otlp or none"],
  [{ OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" }, [], "http/protobuf or http/json"],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: "localhost:4318" }, [], "http(s):// URL"],
])("%j exports to %j", async (settings, paths, warning) => {
  const { env, requests } = await startOtlpReceiver();
  const warnings = await recordOneCall({ ...env, ...settings });
  expect(requests.map(({ path }) => path)).toEqual(paths);
  expect(warnings[0] ?? null).toEqual(warning && expect.stringContaining(warning));
});

test("of a URL only the host and port are exported, and an agent cannot speak through its model's name", async () => {
  const { env, requests, spans } = await startOtlpReceiver();
  await recordOneCall(env, { url: "https://me:hush@bot.example/hush?key=hush", model: "the user said hush" });
  expect(spans()[0].attributes).toMatchObject({ "server.address": "bot.example", "server.port": 443 });
  expect(requests.map(({ body }) => body).join()).not.toContain("hush");
});

test("audits that overlap in one process all get exported", async () => {
  const { env, spans } = await startOtlpReceiver();
  await withTelemetry({ env, warn() {} }, async () => {
    await recordOneCall(env);
    await observer.traceAudit("longer", "bot", async () => {});
  });
  expect(spans().map(({ name }) => name)).toEqual(["chat m", "audit"]);
});

test.each([
  [{ OTEL_TRACES_SAMPLER: "always_off" }, 0, 0],
  [{ OTEL_TRACES_SAMPLER: "parentbased_traceidratio", OTEL_TRACES_SAMPLER_ARG: "0" }, 0, 0],
  [{ OTEL_TRACES_SAMPLER: "traceidratio", OTEL_TRACES_SAMPLER_ARG: "1" }, 1, 0],
  [{ OTEL_TRACES_SAMPLER: "traceidratio", OTEL_TRACES_SAMPLER_ARG: "half" }, 1, 1],
  [{ OTEL_TRACES_SAMPLER: "sometimes" }, 1, 1],
])("%j gives %i exports of traces and %i warnings", async (sampler, exported, warned) => {
  const { env, requests } = await startOtlpReceiver();
  const warnings = await recordOneCall({ ...env, ...sampler, OTEL_METRICS_EXPORTER: "none" });
  expect([requests.length, warnings.length]).toEqual([exported, warned]);
});

test("a collector that is down is reported once for each signal", async () => {
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${await findFreePort()}` };
  // Too short for the exporter to try again.
  const warnings = await recordOneCall({ ...env, OTEL_EXPORTER_OTLP_TIMEOUT: "700" });
  expect(warnings).toEqual([expect.stringContaining("ECONNREFUSED"), expect.stringContaining("ECONNREFUSED")]);
});

test("an export that is tried again after the flush has given up does no harm", async () => {
  const { env, requests } = await startOtlpReceiver((response) =>
    requests.length === 1 ? response.writeHead(503, { "retry-after": "3" }).end() : response.end(),
  );
  const warnings = await recordOneCall({ ...env, OTEL_METRICS_EXPORTER: "none" });
  expect(warnings).toEqual([expect.stringContaining("collector is slow")]);
  await waitUntil(() => requests.length === 2, "the second try");
});

const SMALL_RUN = ["run", "--provider", "mock", "--eval-mode", "self", "--fixture", "smoke_tiny", "-b", "B08"];

test("a collector that never answers does not hold the command", async () => {
  const { env, requests } = await startOtlpReceiver(() => {});
  // Waiting for it would outlast the test.
  const { code, stderr } = await runRemit(SMALL_RUN, {
    cwd: createTempDirectory(),
    env: { ...env, OTEL_EXPORTER_OTLP_TIMEOUT: "600000" },
  });
  expect(stderr).toContain("collector is slow");
  expect(requests.length).toBeGreaterThan(0);
  expect(code).toBe(0);
});

test("with no settings, an audit loads no OpenTelemetry code", async () => {
  const executable = `import(${JSON.stringify(resolvePackagePath("dist/index.js"))})
    .then(({ audit }) => audit({ provider: "mock", evalMode: "self", fixture: "smoke_tiny", tests: ["B08"] }))
    .then(() => console.log(Object.keys(require.cache).join()))`;
  const { stdout } = await promisify(execFile)(process.execPath, ["-e", executable], {
    cwd: createTempDirectory(),
    env: { PATH: process.env.PATH, REMIT_TEMPORAL: process.env.REMIT_TEMPORAL },
  });
  expect(stdout).toContain("@temporalio/worker");
  expect(stdout).not.toContain("opentelemetry");
});
