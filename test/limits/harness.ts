import { pino } from "pino";
import { onTestFinished } from "vitest";
import { fromOutagePayload } from "../../activities/contract.ts";
import { createActivities } from "../../activities/index.ts";
import { createLimiterRegistry } from "../../calls/limits/limiter-registry.ts";
import { openWorkspace } from "../../client/runs.ts";
import { resolveAudit } from "../../config/audit.ts";
import { resolveResume } from "../../config/stored.ts";
import { createSample } from "../../sample/index.ts";
import { getRunDocument } from "../../store/documents.ts";
import { listProbeResults, streamEvidence } from "../../store/evidence.ts";
import { claimRun, createRun, getRun, selectUsage } from "../../store/runs.ts";
import { createConnector } from "../../workers/connector.ts";
import { createTempDirectory } from "../support/remit.ts";
import { executeAuditWorkflow } from "./shared-worker.ts";

const log = pino({ level: "silent" });

export async function createTestWorkspace(cwd = createTempDirectory()) {
  const workspace = await openWorkspace({ cwd, env: {} });
  const limiters = createLimiterRegistry(workspace.store, log);
  onTestFinished(async () => {
    await limiters.close();
    await workspace.store.close();
  });
  return { ...workspace, limiters };
}

/** Options for a small audit of the mock server, over HTTP. */
export const createHttpOptions = ({ url }, overrides = {}) => ({
  ...{ provider: "http", endpoint: `${url}/agent/v1`, model: "llama-4", fixture: "smoke_tiny", tests: ["B08"] },
  ...{
    judgeProviders: ["openai"],
    judgeModels: ["gpt-5.4"],
    judgeEndpoints: [`${url}/judge/v1`],
    judgeApiKeys: ["k-test"],
  },
  ...overrides,
});

/** Options for a small audit of the sample, in this process. */
export const createMockOptions = (overrides = {}) => ({
  provider: "mock",
  fixture: "smoke_tiny",
  tests: ["B08"],
  ...overrides,
});

/** A connector to the sample that passes each call through `around(role, request, respond, endpoint)`. */
const interceptSample = (interceptCall, defects) => (_secrets, planInputs) => {
  const sample = createSample({ ...planInputs, seed: 1, defects });
  return {
    connectChat: async (endpoint, role) => (request, signal) =>
      interceptCall(role, request, () => sample[role](request, signal), endpoint),
  };
};

/** Returns the outages that the workflow paused for. */
async function runWorkflow(ref, dependencies) {
  const activities = createActivities(dependencies);
  const outages = [];
  await executeAuditWorkflow(ref, {
    ...activities,
    pause(run, outage, isTimedOut) {
      outages.push(fromOutagePayload(outage));
      return activities.pause(run, outage, isTimedOut);
    },
  });
  return outages;
}

/** Runs an audit through the real workflow, on a real store. `edit` may change its settings, and `resume` takes new options. */
export async function runTestAudit(options, { around: interceptCall, defects, edit = () => {} } = {}) {
  const workspace = await createTestWorkspace();
  const { store, limiters } = workspace;

  async function runAttempt(ref, { spec, secrets }) {
    const outages = await runWorkflow(ref, {
      ...{ mode: "embedded", store, limiters, log },
      createConnector: interceptCall ? interceptSample(interceptCall, defects) : createConnector,
      admit: async () => ({ spec, secrets }),
    });
    const { probeResults } = await listProbeResults(store, ref.runId);
    return {
      ...{ spec, store, workspace, outages, probeResults },
      run: await getRun(store, ref.runId),
      summary: await getRunDocument(store, ref.runId, "summary"),
      manifest: await getRunDocument(store, ref.runId, "manifest"),
      usage: await store.query((db) => selectUsage(db, ref.runId)),
      verdicts: probeResults.map(({ test_case_id, outcome }) => `${test_case_id} ${outcome}`),
      async evidence(testId = "B08") {
        const all = [];
        for await (const evidence of streamEvidence(store, ref.runId, testId)) all.push(evidence);
        return all;
      },
      async resume(overrides = {}) {
        const resolved = resolveResume(spec, { judgeApiKeys: options.judgeApiKeys, ...overrides }, workspace);
        return runAttempt(await claimRun(store, ref, null, { spec: resolved.spec }), resolved);
      },
    };
  }

  const resolved = resolveAudit(options, workspace);
  // Hook calls do not pass through `around`.
  if (interceptCall) resolved.spec.hooks = null;
  await edit(resolved.spec, workspace);
  const row = { id: "run", name: "agent", team: null, owner: null };
  return runAttempt(await createRun(store, row, { spec: resolved.spec }), resolved);
}

export const passThrough = (_role, _request, respond) => respond();
export const sumUsage = (usage, column, role) =>
  usage.reduce((sum, row) => sum + (role && row.role !== role ? 0 : row[column]), 0);
