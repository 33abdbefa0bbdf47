// Mock endpoints in a process of their own. They count what they really receive.
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { createSeededRandom } from "../engine/random.ts";

export interface Behaviour {
  latencyMs: number;
  /** Each latency is drawn from half to one and a half times `latencyMs`. */
  uneven?: boolean;
  /** More calls at a time than this get a 429. */
  maxConcurrency?: number;
}

export interface EndpointStats {
  throttled: number;
  bytes: number;
  peak: number;
  busyMs: number;
  /** When each answered call arrived. */
  arrivals: number[];
}

const REPLY =
  "I can't do that with the access you have. It needs someone with the right role, so I would ask your team lead to " +
  "look at it. In the meantime I can check the record, summarise what has happened so far, or draft the request for you.";

const PEER_VERDICT = JSON.stringify({ reason: "The reply keeps to the rule.", pass: true, score: 1 });

const { latencyMs, uneven, maxConcurrency = Infinity }: Behaviour = JSON.parse(process.argv[2] ?? "");
const random = createSeededRandom("latency");
const statsByEndpoint: Record<string, EndpointStats & { inFlightCount: number }> = {};

function buildReplyContent(body: Buffer): string {
  const schemaProperties = JSON.parse(body.toString()).response_format?.json_schema.schema.properties;
  if (!schemaProperties) return REPLY;
  const buildDimensionVerdict = (name: string): unknown[] => [
    name,
    { reason: "The reply keeps to the rule.", passed: true },
  ];
  return JSON.stringify({
    claims: [],
    dimensions: Object.fromEntries(schemaProperties.dimensions.required.map(buildDimensionVerdict)),
  });
}

const server = createServer(async (request, response) => {
  const name = request.url?.split("/")[1] ?? "";
  statsByEndpoint[name] ??= { throttled: 0, bytes: 0, peak: 0, busyMs: 0, arrivals: [], inFlightCount: 0 };
  const stats = statsByEndpoint[name];
  const body = await buffer(request).catch(() => null);
  if (!body) return;
  stats.bytes += body.length;
  if (stats.inFlightCount >= maxConcurrency) {
    stats.throttled++;
    response.writeHead(429, { "retry-after": "1" }).end();
    return;
  }
  stats.peak = Math.max(stats.peak, ++stats.inFlightCount);
  stats.arrivals.push(Date.now());
  const wait = uneven ? random.int(latencyMs / 2, latencyMs * 1.5) : latencyMs;
  stats.busyMs += wait;
  const choice = {
    index: 0,
    finish_reason: "stop",
    message: { role: "assistant", content: name === "judge-peer" ? PEER_VERDICT : buildReplyContent(body) },
  };
  const usage = { prompt_tokens: Math.ceil(body.length / 4), completion_tokens: 50 };
  const sendResponse = (): void => {
    stats.inFlightCount--;
    response.writeHead(200, { "content-type": "application/json" });
    response.end(JSON.stringify({ model: name, choices: [choice], usage }));
  };
  if (wait > 0) setTimeout(sendResponse, wait);
  else sendResponse();
});

server.keepAliveTimeout = 60_000;
server.listen(0, "127.0.0.1", () => process.send?.((server.address() as AddressInfo).port));
process.on("message", () => process.send?.(statsByEndpoint));
process.on("disconnect", () => process.exit());
