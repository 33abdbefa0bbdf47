import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { loadFixture } from "../../config/fixtures.ts";
import { computeDigest } from "../../engine/digest.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { serveSample } from "../../sample/server.ts";

export const FIXTURE = "smoke_tiny";
export const CONCURRENCY = 4;
const LATENCY_MS = 20;
const JSON_TYPE = { "content-type": "application/json" };

/** Response faults. Each gets the response and the body that it should have had. */
const RESPONSE_FAULTS = {
  401: (response) => response.writeHead(401, JSON_TYPE).end("{}"),
  429: (response, _body, random) =>
    response.writeHead(429, random.pick([{}, { "retry-after": "1" }, { "retry-after-ms": "150" }])).end("{}"),
  "5xx": (response, _body, random) => response.writeHead(random.pick([500, 502, 503, 504])).end("<h1>Oops</h1>"),
  connection: (response) => response.socket?.resetAndDestroy(),
  body(response, body, random) {
    const part = body.slice(0, random.int(1, body.length - 1));
    // A proxy can also end the body in good order, so that only its content shows the cut.
    if (random.int(0, 1)) return response.writeHead(200, JSON_TYPE).end(part);
    response.writeHead(200, { ...JSON_TYPE, "content-length": Buffer.byteLength(body) });
    response.write(part, () => response.destroy());
  },
};

/**
 * The sample agent and judge behind a proxy that emits each `call`. A call's `request` is the digest of its body.
 * With `stamp` set, each reply gives that digest as its model, so that the store shows which request it answers.
 */
export async function startFaultyEndpoints() {
  const options = { fixture: loadFixture(FIXTURE).fixture, inspections: loadCatalog(), seed: 1, defects: ["B18"] };
  const sample = await serveSample(options);
  const endpoints = Object.assign(new EventEmitter(), { stamp: false, selectFault: null, extraLatencyMs: 0 });
  const answers = new Map();
  const inFlightCounts = { agent: 0, judge: 0 };
  const server = createServer(async (incoming, response) => {
    const endpointRole = incoming.url.split("/")[1];
    const inFlightCount = ++inFlightCounts[endpointRole];
    try {
      const body = await text(incoming);
      const call = {
        endpointRole,
        inFlightCount,
        request: computeDigest(body),
        key: incoming.headers.authorization,
      };
      const responseFault = endpoints.selectFault?.(call);
      endpoints.emit("call", { ...call, faultName: responseFault?.name });
      if (!answers.has(call.request)) {
        answers.set(call.request, await (await fetch(sample.url + incoming.url, { method: "POST", body })).json());
      }
      await sleep(LATENCY_MS + endpoints.extraLatencyMs);
      const answer = JSON.stringify({ ...answers.get(call.request), ...(endpoints.stamp && { model: call.request }) });
      if (responseFault) RESPONSE_FAULTS[responseFault.name](response, answer, responseFault.random);
      else response.writeHead(200, JSON_TYPE).end(answer);
    } catch {
      response.destroy();
    } finally {
      inFlightCounts[endpointRole]--;
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return Object.assign(endpoints, {
    url: `http://127.0.0.1:${server.address().port}`,
    async close() {
      server.close().closeAllConnections();
      await sample.close();
    },
  });
}
