import { expect, test } from "vitest";
import { extractVerdicts, startMockServer, waitUntil } from "../support/mock-server.ts";
import { filterRunning, findTemporalProcess, listDescendants } from "../support/processes.ts";
import { createTempDirectory, runRemit, startRemit } from "../support/remit.ts";

const CONCURRENCY = 4;
const KEY = ["--judge-api-key", "openai-test-key"];
const buildRunArguments = (server, id) => [
  ...["run", ...server.agentFlags, ...server.judgeFlags(), "-b", "B06,B18,B27", "--tools", "offer"],
  ...["-j", String(CONCURRENCY), "--run-id", id, "--json"],
];

/** A mock server that stops answering after `allowed` calls, so that a run is cut at a known point. */
async function startGatedServer() {
  const gate = { allowed: Infinity, isUnconditionalByTool: 0 };
  const server = await startMockServer({
    defects: ["B18"],
    async intercept() {
      if (server.calls.length <= gate.allowed) return;
      gate.isUnconditionalByTool++;
      const { allowed } = gate;
      await waitUntil(() => gate.allowed !== allowed);
    },
  });
  async function startAndHold(args, cwd, calls) {
    Object.assign(gate, { allowed: server.calls.length + calls, isUnconditionalByTool: 0 });
    const run = startRemit(args, { cwd });
    await waitUntil(() => gate.isUnconditionalByTool >= CONCURRENCY, "calls in flight");
    return run;
  }
  return { server, gate, startAndHold };
}

test("Ctrl-C, kill -9 twice and a dead Temporal server cost only the calls in flight", async () => {
  const cwd = createTempDirectory();
  const { server, gate, startAndHold } = await startGatedServer();
  const baselineRun = JSON.parse((await runRemit(buildRunArguments(server, "whole"), { cwd })).stdout);
  const needed = server.calls.splice(0).length;
  const resume = ["resume", "broken", ...KEY, "--json"];

  for (const [args, calls, signal] of [
    [buildRunArguments(server, "broken"), 30, "SIGINT"],
    [resume, 25, "SIGKILL"],
    [resume, 2, "SIGKILL"],
  ]) {
    const run = await startAndHold(args, cwd, calls);
    const helpers = listDescendants(run.child.pid);
    run.child.kill(signal);
    const { code, stdout } = await run.ended;
    if (signal === "SIGINT") {
      expect(code).toBe(130);
      expect(JSON.parse(stdout)).toMatchObject({ partial: true, overall: { score: null, verdict: "incomplete" } });
    }
    await waitUntil(() => filterRunning(helpers).length === 0, "the Temporal server to end");
    expect((await runRemit(["runs"], { cwd })).stdout).toMatch(/broken .* stopped/);
  }

  const last = await startAndHold(resume, cwd, 20);
  process.kill(findTemporalProcess(last.child.pid).pid, "SIGKILL");
  gate.allowed = Infinity;
  const { code, stdout, stderr } = await last.ended;
  expect(code, stderr).toBe(2);
  expect(extractVerdicts(JSON.parse(stdout))).toEqual(extractVerdicts(baselineRun));
  // Four cuts, each with at most a full agent and a full judge in flight.
  expect(server.calls.length - needed).toBeLessThanOrEqual(4 * 2 * CONCURRENCY);

  const before = server.calls.length;
  expect((await runRemit(["resume", "broken"], { cwd })).code).toBe(2);
  expect(server.calls.length).toBe(before);
});

test("two runs share a directory and its limits, and resuming a live run only follows it", async () => {
  const cwd = createTempDirectory();
  const { server, gate, startAndHold } = await startGatedServer();
  const first = await startAndHold(buildRunArguments(server, "one"), cwd, 20);
  const second = startRemit(buildRunArguments(server, "two"), { cwd });
  const follower = startRemit(["resume", "one", ...KEY, "--json"], { cwd });
  await waitUntil(
    () => follower.output.stderr.includes("only shows its progress") && second.output.stderr.includes("Run two"),
  );
  gate.allowed = Infinity;

  const [one, two, followed] = (await Promise.all([first, second, follower].map((run) => run.ended))).map(
    ({ stdout }) => JSON.parse(stdout),
  );
  expect(one.partial).toBe(false);
  expect(extractVerdicts(two)).toEqual(extractVerdicts(one));
  expect(followed).toEqual(one);
  expect(server.calls.length).toBe(2 * one.usage.reduce((sum, { calls }) => sum + calls, 0));
  expect(Math.max(server.peak.agent, server.peak.judge)).toBeLessThanOrEqual(CONCURRENCY);
});
