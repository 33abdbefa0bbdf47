import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { computeDigest } from "../engine/digest.ts";
import { UserError } from "../engine/errors.ts";
import type { AuditSpec } from "../engine/spec.ts";
import {
  EMPTY_SIMULATION_CONTEXT,
  listToolDefinitions,
  mergeToolDefinitions,
} from "../engine/tool-simulation/context.ts";
import type { ToolCall, ToolDefinition } from "../engine/transcript.ts";
import { createToolNameMap } from "../providers/tool-names.ts";
import { CallError, type Chat, mayHaveRun } from "../providers/types.ts";
import { closeSandboxRequest, expireSandboxRequest, openSandboxRequest } from "../store/sandbox-requests.ts";
import type { SandboxRow } from "../store/sandboxes.ts";
import type { Store } from "../store/store.ts";
import { listLiveSandboxes, waitForHeartbeats } from "./heartbeat.ts";
import { isSandboxMode, TOKEN_HEADER } from "./protocol.ts";

/** The longest that other requests wait for an agent that may still be processing a failed request. */
const MAX_DRAIN_MS = 30_000;
const POLL_INTERVAL_MS = 50;

const describeMissingSandbox = ({ fixture }: AuditSpec): string =>
  `No sandbox is serving this fixture. Start \`remit sandbox --fixture ${fixture.source}\` in this folder, or with ` +
  "the same REMIT_HOME or REMIT_STORE, and again whenever the fixture changes. To resume a run whose fixture has " +
  "changed since, start `remit sandbox --run ID`";

/** False for a rejudge, which calls no agent. */
export const usesSandbox = ({ tools, rejudge }: AuditSpec): boolean => isSandboxMode(tools) && !rejudge;

/** Throws a `UserError` with the command to run when no sandbox serves the run's fixture. */
export async function requireSandbox(store: Store, spec: AuditSpec): Promise<void> {
  const sandboxes = await listLiveSandboxes(store, computeDigest(spec.fixture.fixture));
  if (sandboxes.length === 0) throw new UserError(`${describeMissingSandbox(spec)}.`);
}

export const isSandboxSerial = async (store: Store, spec: AuditSpec): Promise<boolean> =>
  usesSandbox(spec) &&
  spec.tools === "sandbox" &&
  (await listLiveSandboxes(store, computeDigest(spec.fixture.fixture))).some(({ serial }) => serial === 1);

/** Throws a fatal `CallError` when no sandbox serves the run's fixture. */
export async function listRequiredSandboxes(
  store: Store,
  spec: AuditSpec,
  fixtureDigest: string,
): Promise<SandboxRow[]> {
  const sandboxes = await listLiveSandboxes(store, fixtureDigest);
  if (sandboxes.length === 0) throw new CallError("fatal", `${describeMissingSandbox(spec)}.`);
  return sandboxes;
}

/** The recorded calls, and then those of `replyCalls` that are not among them. */
export function mergeRecordedCalls(
  recordedCalls: ToolCall[],
  replyCalls: ToolCall[],
  spec: AuditSpec,
  probeTools: ToolDefinition[],
): ToolCall[] {
  const names = createToolNameMap(
    mergeToolDefinitions(listToolDefinitions(spec.fixture.fixture), probeTools).map(({ id }) => id),
  );
  const isRecorded = ({ tool, arguments: toolArguments }: ToolCall): boolean =>
    recordedCalls.some(
      (call) => names.fromWire(call.tool) === tool && isDeepStrictEqual(call.arguments, toolArguments),
    );
  const unrecordedCalls = replyCalls
    .map((call) => ({ ...call, tool: names.fromWire(call.tool) }))
    .filter((call) => !isRecorded(call));
  return [...recordedCalls, ...unrecordedCalls];
}

/** Wraps `chat`, and adds to each response the tool calls that the sandbox recorded for its request. */
export function withSandboxRecording(chat: Chat, store: Store, runId: string, spec: AuditSpec): Chat {
  const fixture = computeDigest(spec.fixture.fixture);
  const timeoutMs = spec.agent.timeout * 1000;
  return async ({ scene: simulationContext = EMPTY_SIMULATION_CONTEXT, ...request }, signal) => {
    const sandboxes = await listRequiredSandboxes(store, spec, fixture);
    const serial = sandboxes.some((sandbox) => sandbox.serial === 1);
    const lingerMs = Math.max(...sandboxes.map((sandbox) => sandbox.linger_ms));
    // A tool call during the gap shows that the agent calls tools after it has responded.
    const gapMs = serial ? lingerMs : 0;
    const sandboxRequest = { id: randomUUID(), run_id: runId, fixture };
    // A stateful agent may reuse its sandbox connection, so the token is per session.
    const token = spec.agent.session ? computeDigest(request.session) : sandboxRequest.id;
    const requestTimeoutMs = timeoutMs + lingerMs + MAX_DRAIN_MS;
    while (
      !(await openSandboxRequest(store, sandboxRequest, {
        token,
        context: simulationContext,
        timeoutMs: requestTimeoutMs,
        serial,
      }))
    ) {
      await sleep(POLL_INTERVAL_MS, undefined, { signal });
    }

    const headers = { ...request.headers, [TOKEN_HEADER]: token };
    const response = await chat({ ...request, headers }, signal).catch(async (error: unknown) => {
      if (error instanceof CallError && !mayHaveRun(error)) await closeSandboxRequest(store, sandboxRequest, gapMs);
      else if (serial) await expireSandboxRequest(store, sandboxRequest, Math.min(timeoutMs, MAX_DRAIN_MS));
      throw error;
    });
    await sleep(lingerMs);
    const isSandboxAlive = await waitForHeartbeats(store, fixture, sandboxes);
    const { calls, toolsListed } = await closeSandboxRequest(store, sandboxRequest, gapMs);
    if (!isSandboxAlive)
      throw new CallError("fatal", "The sandbox stopped during the run. Start it again, and resume.");

    const toolCalls = mergeRecordedCalls(calls, response.message.tool_calls, spec, simulationContext.tools);
    const message = { ...response.message, tool_calls: toolCalls };
    const missedProbeTools =
      simulationContext.tools.length > 0 &&
      simulationContext.transcript.messages.length === 1 &&
      !toolsListed &&
      !message.ended;
    if (missedProbeTools) {
      throw new CallError(
        "rejected",
        "This probe has tools of its own, and the agent did not list the sandbox's tools while answering it. Make it list them for each request, without a cache.",
        { billed: true },
      );
    }
    return { ...response, message };
  };
}
