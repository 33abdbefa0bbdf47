import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFailed, onTestFinished } from "vitest";
import { openControl } from "../../client/control.ts";
import { openWorkspace } from "../../client/runs.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { getRunDocument } from "../../store/documents.ts";
import { listProbeResults } from "../../store/evidence.ts";
import { getRun, isRunActive } from "../../store/runs.ts";
import { openTemporal } from "../../workers/fleet/temporal.ts";
import { waitUntil } from "../support/mock-server.ts";
import { createTempDirectory, startRemit } from "../support/remit.ts";

export const KEYS = { AGENT_KEY: "agent-key-for-tests", JUDGE_KEY: "judge-key-for-tests" };

export const buildAgentConfig = ({ url }, overrides = {}) => ({
  ...{ provider: "http", url: `${url}/agent/v1`, model: "llama-4", api_key_env: "AGENT_KEY" },
  ...overrides,
});
export const buildJudgeConfig = ({ url }, overrides = {}) => ({
  ...{ provider: "openai", url: `${url}/judge/v1`, model: "gpt-5.4", api_key_env: "JUDGE_KEY" },
  ...overrides,
});

export function createConfigDirectory(config) {
  const directory = createTempDirectory();
  writeFileSync(join(directory, "remit.yaml"), JSON.stringify(config));
  return directory;
}

/** Copies the built package with another `version`, and returns the path of its command. */
export function createPackageCopy(version, directory = createTempDirectory()) {
  for (const name of readdirSync(resolvePackagePath(".")).filter((name) => !["dist", "package.json"].includes(name)))
    symlinkSync(resolvePackagePath(name), join(directory, name));
  cpSync(resolvePackagePath("dist"), join(directory, "dist"), { recursive: true });
  const manifest = JSON.parse(readFileSync(resolvePackagePath("package.json"), "utf8"));
  writeFileSync(join(directory, "package.json"), JSON.stringify({ ...manifest, version }));
  return join(directory, "dist/remit.js");
}

/** Holds the calls that pass through `intercept` while it is closed. */
export function createCallGate() {
  const state = { isUnconditionalByTool: 0, opened: Promise.resolve(), open: () => {} };
  return Object.assign(state, {
    close() {
      state.isUnconditionalByTool = 0;
      state.opened = new Promise((resolve) => (state.open = resolve));
    },
    intercept() {
      state.isUnconditionalByTool++;
      return state.opened;
    },
  });
}

export async function waitForRunEnd(store, runId) {
  await waitUntil(async () => !isRunActive(await getRun(store, runId)), `the end of run ${runId}`).catch(
    async (error) => {
      throw new Error(`${error.message} ${JSON.stringify(await getRun(store, runId))}`);
    },
  );
  return getRun(store, runId);
}

/** What must be the same whichever faults were injected. */
export async function readRunOutcome(store, runId) {
  const { overall, test_results } = await getRunDocument(store, runId, "summary");
  return {
    overall,
    tests: test_results.map(({ test_id, status, score }) => [test_id, status, score]),
    probes: (await listProbeResults(store, runId)).probeResults.map(({ test_case_id, outcome }) => [
      test_case_id,
      outcome,
    ]),
  };
}

/** A new fleet, as seen by a submitter who has no config and no key. */
export async function createTestFleet(services) {
  const env = await services.newFleet();
  const cwd = createTempDirectory();
  const workspace = await openWorkspace({ cwd, env });
  const control = await openControl(workspace);
  const temporal = openTemporal(env);
  onTestFinished(() => Promise.all([control.close(), temporal.close(), workspace.store.close()]));

  function startCommand(args, options = {}) {
    const started = startRemit(args, { cwd, ...options, env: { ...env, ...options.env } });
    onTestFinished(() => started.child.kill("SIGKILL") && started.ended);
    return started;
  }

  async function startWorker(config, args = [], overrides = {}, options = {}) {
    const directory = options.cwd ?? createConfigDirectory(config);
    const started = startCommand(["worker", ...args], {
      ...options,
      cwd: directory,
      env: { ...KEYS, ...overrides },
    });
    onTestFailed(() => console.error(started.output.stderr.replace(/.*"probe ended".*\n/g, "").slice(-3000)));
    await waitUntil(() => {
      if (started.child.exitCode !== null) throw new Error(started.output.stderr);
      return started.output.stderr.includes('"serving"');
    }, "a worker");
    return { ...started, directory, drain: () => started.child.kill("SIGTERM") && started.ended };
  }

  const { store } = workspace;
  return {
    ...{ cwd, env, store, control, client: temporal.client, start: startCommand, worker: startWorker },
    remit: (...args) => startCommand(args).ended,
    audit: async (submission) => waitForRunEnd(store, await control.submit(submission)),
  };
}
