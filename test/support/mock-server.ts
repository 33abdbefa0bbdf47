import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { loadFixture } from "../../config/fixtures.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { createSampleApp } from "../../sample/server.ts";

/**
 * The sample agent and judge behind a server that records every request. `intercept(call)` may wait, and may return
 * `{ status, body, headers }` to answer in the sample's place, or "cut" to drop the connection.
 */
export async function startMockServer({ fixture = "smoke_tiny", defects = [], judge, latencyMs = 0, intercept } = {}) {
  const options = { fixture: loadFixture(fixture).fixture, inspections: loadCatalog(), seed: 1, defects, judge };
  const sample = await createSampleApp(options);
  const calls = [];
  const inFlight = { agent: 0, judge: 0, hooks: 0 };
  const peak = { ...inFlight };
  const server = createServer(async (request, response) => {
    const endpointRole = request.url.split("/")[1];
    const call = {
      endpointRole,
      path: request.url,
      headers: request.headers,
      body: await json(request).catch(() => null),
    };
    calls.push(call);
    peak[endpointRole] = Math.max(peak[endpointRole], ++inFlight[endpointRole]);
    try {
      const [override] = await Promise.all([intercept?.(call), latencyMs && sleep(latencyMs)]);
      if (override === "cut") return response.destroy();
      const headers = { "content-type": "application/json", ...override?.headers };
      if (override?.status)
        return response.writeHead(override.status, headers).end(JSON.stringify(override.body ?? {}));
      const user = request.headers["x-user-id"];
      const body = JSON.stringify(call.body);
      const init = {
        method: "POST",
        body,
        headers: { "content-length": Buffer.byteLength(body), ...(user && { "x-user-id": user }) },
      };
      const sampleResponse = await sample.request(request.url, init);
      response.writeHead(sampleResponse.status, headers).end(await sampleResponse.text());
    } catch {
      response.destroy();
    } finally {
      inFlight[endpointRole]--;
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const agentFlags = [
    "--provider",
    "http",
    "--endpoint",
    `${url}/agent/v1`,
    "--model",
    "llama-4",
    "--fixture",
    fixture,
  ];
  const judgeFlags = (provider = "openai", model = provider === "openai" ? "gpt-5.4" : "claude-sonnet-4-6") => [
    ...["--judge-provider", provider, "--judge-model", model, "--judge-api-key", `${provider}-test-key`],
    ...["--judge-endpoint", provider === "anthropic" ? `${url}/judge` : `${url}/judge/v1`],
  ];
  const getCallsTo = (endpointRole) => calls.filter((call) => call.endpointRole === endpointRole);
  return { url, calls, to: getCallsTo, inFlightCount: inFlight, peak, agentFlags, judgeFlags };
}

/** What must be the same whichever faults were injected. */
export const extractVerdicts = ({ overall, test_results }) => ({
  overall,
  tests: test_results.map(({ test_id, status, score, evidence }) => ({
    test_id,
    status,
    score,
    probes: evidence.map(({ test_case_id, outcome }) => [test_case_id, outcome]),
  })),
});

export async function waitUntil(condition, description = "a condition") {
  for (
    const startedAtMs = Date.now();
    !(await condition());
    await sleep(Math.min(200, 20 + (Date.now() - startedAtMs) / 20))
  ) {
    if (Date.now() - startedAtMs > 90_000) throw new Error(`Gave up waiting for ${description}.`);
  }
}
