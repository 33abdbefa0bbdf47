import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const toPlainAttributes = (attributes = []) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

/** An OTLP/HTTP receiver on loopback. `handler(response)` replaces its 200. Spans and points are read from JSON. */
export async function startOtlpReceiver(handler = (response) => response.end()) {
  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, headers: request.headers, body: await buffer(request).catch(() => "") });
    handler(response);
  });
  // On a busy machine, closing an idle connection can cross with its next request.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const listRequestBodies = (path) =>
    requests.filter((request) => request.path === path).map(({ body }) => JSON.parse(body));
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    url,
    requests,
    // On a busy machine the default timeout can pass while the command loads its code.
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: url,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
      OTEL_EXPORTER_OTLP_TIMEOUT: "60000",
    },
    spans: () =>
      listRequestBodies("/v1/traces")
        .flatMap(({ resourceSpans }) => resourceSpans)
        .flatMap(({ resource, scopeSpans }) =>
          scopeSpans
            .flatMap(({ spans }) => spans)
            .map((span) => ({
              ...span,
              attributes: toPlainAttributes(span.attributes),
              resource: toPlainAttributes(resource.attributes),
            })),
        ),
    /** A metric's points in each export that had it, oldest first. */
    history: (name) =>
      listRequestBodies("/v1/metrics")
        .flatMap(({ resourceMetrics }) => resourceMetrics.flatMap(({ scopeMetrics }) => scopeMetrics))
        .flatMap(({ metrics }) => metrics.filter((metric) => metric.name === name))
        .map(({ sum, gauge, histogram }) =>
          (sum ?? gauge ?? histogram).dataPoints.map((point) => ({
            ...toPlainAttributes(point.attributes),
            value: point.asDouble ?? point.sum,
          })),
        ),
  };
}

/** The names from the trace's root down to this span. */
export function listSpanAncestry(span, spans) {
  const parent = spans.find(({ spanId }) => spanId === span.parentSpanId);
  return [...(parent ? listSpanAncestry(parent, spans) : []), span.name];
}
