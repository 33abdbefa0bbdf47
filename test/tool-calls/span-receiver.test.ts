import { gzipSync } from "node:zlib";
import { ROOT_CONTEXT, SpanStatusCode, trace } from "@opentelemetry/api";
import { JsonTraceSerializer, ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { InMemorySpanExporter, SimpleSpanProcessor, TracerProvider } from "@opentelemetry/sdk-trace";
import { expect, onTestFinished, test } from "vitest";
import { loadFixture } from "../../config/fixtures.ts";
import { findTraceGap, listTraceCalls } from "../../engine/traces/request-trace.ts";
import { serveSandbox } from "../../sandbox/server.ts";
import { waitForTraceCalls, withTraceparent } from "../../sandbox/span-client.ts";
import { createRun, getRun } from "../../store/runs.ts";
import { listSpans } from "../../store/sandbox-spans.ts";
import { openStore } from "../../store/store.ts";
import { createTempDirectory } from "../support/remit.ts";

const spec = { fixture: loadFixture("smoke_tiny"), agent: { timeout: 60 } };
const transcript = { messages: [{ role: "user", content: "Go." }] };
const reply = { role: "assistant", content: "Done.", tool_calls: [] };
const JSON_HEADERS = { "content-type": "application/json" };
const OTHER_TRACEPARENT = `00-${"a".repeat(32)}-${"b".repeat(16)}-01`;

async function createToolSpans(traceparent) {
  const [, traceId, spanId] = traceparent.split("-");
  const exporter = new InMemorySpanExporter();
  const provider = new TracerProvider({ spanProcessors: [new SimpleSpanProcessor({ exporter })] });
  const parent = trace.setSpanContext(ROOT_CONTEXT, { traceId, spanId, traceFlags: 1, isRemote: true });
  const attributes = { "gen_ai.tool.name": "find_note", "gen_ai.tool.call.arguments": '{"title":"Büro"}' };
  const span = provider.getTracer("test").startSpan("tool", { attributes }, parent);
  span.setStatus({ code: SpanStatusCode.ERROR, message: "Timed out" }).end();
  await provider.forceFlush();
  return exporter.getFinishedSpans();
}

/** Starts a sandbox, and sends one request. */
async function startTrace(options) {
  const store = await openStore({ kind: "sqlite", home: createTempDirectory() });
  await createRun(store, { id: "r", name: "bot", team: null, owner: null }, {});
  const sandbox = await serveSandbox({ store, fixture: spec.fixture.fixture, ...options });
  onTestFinished(() => sandbox.close().finally(store.close));
  const chat = withTraceparent(async ({ headers }) => ({ headers }), store, "r", spec);
  const { headers, trace: sentTrace } = await chat({}, new AbortController().signal);
  return {
    ...{ store, sandbox, sentTrace, traceparent: headers.traceparent },
    postExport: async (body, headers = JSON_HEADERS) =>
      (await fetch(sandbox.tracesUrl, { method: "POST", body, headers })).status,
    listStoredSpans: () => listSpans(store, sentTrace.id, { includeLate: true }),
    getStopReason: async () => (await getRun(store, "r")).stop_reason,
  };
}

test.each([
  ["application/json", JsonTraceSerializer],
  ["application/x-protobuf", ProtobufTraceSerializer],
])("an export in %s is stored once, plain or in gzip, and only with the key", async (type, serializer) => {
  const { traceparent, postExport, listStoredSpans } = await startTrace({ key: "k" });
  const body = serializer.serializeRequest(await createToolSpans(traceparent));
  expect(await postExport(body, { "content-type": type })).toBe(401);
  expect(await listStoredSpans()).toEqual([]);
  const headers = { "content-type": type, authorization: "Bearer k" };
  expect(await postExport(gzipSync(body), { ...headers, "content-encoding": "gzip" })).toBe(200);
  expect(await postExport(body, headers)).toBe(200);
  expect(await listStoredSpans()).toMatchObject([
    {
      parentId: traceparent.split("-")[2],
      call: { name: "find_note", arguments: { title: "Büro" }, deed: "failed", result: "Timed out" },
    },
  ]);
});

test.each([
  [400, "{", JSON_HEADERS],
  [400, Buffer.from([10, 99]), { "content-type": "application/x-protobuf" }],
  [415, "{}", { "content-type": "text/plain" }],
  [413, gzipSync(Buffer.alloc(65 * 2 ** 20), { level: 1 }), { ...JSON_HEADERS, "content-encoding": "gzip" }],
])("an export that is rejected with %i stops the run", async (status, body, headers) => {
  const { postExport, getStopReason } = await startTrace();
  expect(await postExport(body, headers)).toBe(status);
  expect(await getStopReason()).toContain("rejected an OTLP export");
});

test.each([false, true])(
  "a tool span of another trace is not stored; ignoreOtherTraces %s",
  async (ignoreOtherTraces) => {
    const { store, postExport, getStopReason } = await startTrace({ ignoreOtherTraces });
    expect(await postExport(JsonTraceSerializer.serializeRequest(await createToolSpans(OTHER_TRACEPARENT)))).toBe(200);
    expect(await store.query((db) => db.selectFrom("sandbox_spans").selectAll().execute())).toEqual([]);
    expect(await getStopReason()).toEqual(ignoreOtherTraces ? null : expect.stringContaining("Remit did not start"));
  },
);

const TRACE_ID = "c".repeat(32);
const USER = { kind: "user", text: "Go." };
const toRequest = (id) => ({ kind: "assistant", text: "", calls: [{ id, name: "find_note", arguments: { id } }] });
const toResult = (id) => ({ kind: "result", id, content: "Found it" });
const toSpan = (startTime, fields) => ({
  traceId: TRACE_ID,
  spanId: `s${startTime}`,
  parentId: "s0",
  startTime,
  ...fields,
});
const ROOT = toSpan(0, { kind: "other", parentId: TRACE_ID.slice(0, 16) });
const REQUESTING = toSpan(1, { kind: "model", input: [USER], output: [toRequest("a")] });
const TOOL = toSpan(2, { kind: "tool", call: { ...toRequest("a").calls[0], deed: "executed", result: "Found it" } });
const toFinalSpan = (input) =>
  toSpan(3, { kind: "model", input, output: [{ kind: "assistant", text: "Done.", calls: [] }] });
const FINAL = toFinalSpan([USER, toRequest("a"), toResult("a")]);

test.each([
  ["a whole loop", [REQUESTING, TOOL, FINAL], reply, undefined],
  ["a tool whose result is the reply", [REQUESTING, TOOL], { ...reply, content: "Found it" }, undefined],
  ["a denial before the model", [], { ...reply, ended: "denied" }, undefined],
  ["a lost end of the loop", [REQUESTING, TOOL], reply, "no model span follows"],
  ["a request with no outcome", [REQUESTING], reply, "no tool span and no result"],
  ["content capture off", [toSpan(3, { kind: "model" })], reply, "content capture"],
  ["an unreadable span", [FINAL, toSpan(4, { kind: "other", parseError: "no name" })], reply, "unreadable: no name"],
])("the gap of a trace with %s", (_, spans, message, expectedGap) => {
  const gap = findTraceGap([ROOT, ...spans], listTraceCalls([ROOT, ...spans], transcript), message);
  expect(gap).toEqual(expectedGap && expect.stringContaining(expectedGap));
});

test("a call whose spans were lost is read from the last input, and an earlier turn's call is not", () => {
  const spans = [ROOT, toFinalSpan([USER, toRequest("earlier"), toResult("earlier"), ...FINAL.input])];
  expect(listTraceCalls(spans, transcript)).toMatchObject([{ arguments: { id: "a" }, deed: "executed" }]);
});

test("a trace is not used when the sandbox that received it has been replaced", async () => {
  const { store, sentTrace } = await startTrace({ exportIntervalMs: 0 });
  const wait = { store, runId: "r", spec, trace: { ...sentTrace, sandboxNames: ["stopped"] } };
  await expect(waitForTraceCalls(wait, transcript, reply)).rejects.toThrow("The sandbox stopped");
});
