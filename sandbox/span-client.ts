// The worker's side of `--tools spans`: starts a trace with each request, and waits for the agent to export it.
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { computeDigest } from "../engine/digest.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { EMPTY_SIMULATION_CONTEXT } from "../engine/tool-simulation/context.ts";
import {
  findTraceGap,
  findTreeGap,
  getParentSpanId,
  hasReplySpan,
  listTraceCalls,
  type ReceivedSpan,
} from "../engine/traces/request-trace.ts";
import type { AgentMessage, Transcript } from "../engine/transcript.ts";
import { CallError, type Chat, type SentTrace } from "../providers/types.ts";
import { closeSandboxRequest, openSandboxRequest } from "../store/sandbox-requests.ts";
import { countSpans, listSpans } from "../store/sandbox-spans.ts";
import type { SandboxRow } from "../store/sandboxes.ts";
import type { Store } from "../store/store.ts";
import { waitForHeartbeats } from "./heartbeat.ts";
import { listRequiredSandboxes, mergeRecordedCalls } from "./recording-client.ts";

const POLL_INTERVAL_MS = 100;
/** What an export may take, from the end of the exporter's interval to the commit of its spans. */
const EXPORT_DURATION_MS = 1000;
/** A trace is incomplete after this many export delays, which leaves time for an exporter's retries. */
const MAX_EXPORT_DELAYS = 4;

/** How long after a reply the last span of its request is expected. */
export const getExportDelayMs = (sandboxes: SandboxRow[]): number =>
  Math.max(0, ...sandboxes.map((row) => row.linger_ms + row.export_interval_ms)) + EXPORT_DURATION_MS;

/** Wraps `chat`, so that each request starts a sampled trace. It does not wait for spans, since it holds a slot. */
export function withTraceparent(chat: Chat, store: Store, runId: string, spec: AuditSpec): Chat {
  const fixture = computeDigest(spec.fixture.fixture);
  return async ({ scene: context = EMPTY_SIMULATION_CONTEXT, ...request }, signal) => {
    const sandboxes = await listRequiredSandboxes(store, spec, fixture);
    const id = randomBytes(16).toString("hex");
    const timeoutMs = spec.agent.timeout * 1000;
    const options = { token: id, context, timeoutMs, serial: false, isTraced: true };
    await openSandboxRequest(store, { id, run_id: runId, fixture }, options);
    const headers = { ...request.headers, traceparent: `00-${id}-${getParentSpanId(id)}-01` };
    const reply = await chat({ ...request, headers }, signal);
    return { ...reply, trace: { id, sandboxNames: sandboxes.map(({ name }) => name) } };
  };
}

export interface TraceWait {
  store: Store;
  runId: string;
  spec: AuditSpec;
  trace: SentTrace;
  signal: AbortSignal;
}

interface TraceState {
  /** Why the trace is incomplete. */
  gap: string | undefined;
  /** The trace shows the end of the request, so no further export is awaited. */
  isFinal: boolean;
}

/** Polls until `inspect` finds no gap or the timeout ends. A request is closed only if its trace is complete. */
async function waitForTrace<State extends TraceState>(
  { store, runId, spec, trace, signal }: TraceWait,
  inspect: (spans: ReceivedSpan[]) => State,
): Promise<State> {
  const fixture = computeDigest(spec.fixture.fixture);
  const sandboxes = await listRequiredSandboxes(store, spec, fixture);
  const delayMs = getExportDelayMs(sandboxes);
  const startMs = Date.now();
  const readState = async (): Promise<State> => inspect(await listSpans(store, trace.id, { includeLate: false }));
  await sleep(Math.max(...sandboxes.map((row) => row.linger_ms)), undefined, { signal });
  let state = inspect([]);
  for (let spanCount = 0; ; await sleep(POLL_INTERVAL_MS, undefined, { signal })) {
    const elapsedMs = Date.now() - startMs;
    const previousCount = spanCount;
    spanCount = await countSpans(store, trace.id);
    if (spanCount > previousCount) state = await readState();
    if (state.gap ? elapsedMs > MAX_EXPORT_DELAYS * delayMs : state.isFinal || elapsedMs > delayMs) break;
  }
  const expectedSandboxes = trace.sandboxNames.map((name) => ({ name }));
  if (!(await waitForHeartbeats(store, fixture, expectedSandboxes)))
    throw new CallError("fatal", "The sandbox stopped during the run. Start it again, and resume.");
  if (state.gap) return state;
  await closeSandboxRequest(store, { id: trace.id, run_id: runId, fixture }, 0);
  // The review compares late spans with exactly those that arrived before the request was closed.
  return readState();
}

/** Why the spans of a request that belongs to no probe show a misconfigured exporter; undefined if they do not. */
export const findExportProblem = async (wait: TraceWait): Promise<string | undefined> =>
  (await waitForTrace(wait, (spans) => ({ gap: findTreeGap(spans), isFinal: true }))).gap;

/** Returns `reply` with its trace's calls. With a `gap`, those may not be all. `transcript` is what the request sent. */
export function waitForTraceCalls(
  wait: TraceWait,
  transcript: Transcript,
  reply: AgentMessage,
): Promise<TraceState & { message: AgentMessage }> {
  return waitForTrace(wait, (spans) => {
    const calls = mergeRecordedCalls(listTraceCalls(spans, transcript), reply.tool_calls, wait.spec, []);
    const message = { ...reply, tool_calls: calls };
    return { message, gap: findTraceGap(spans, calls, reply), isFinal: hasReplySpan(spans, reply) };
  });
}
