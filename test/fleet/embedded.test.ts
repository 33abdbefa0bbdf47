import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openControl } from "../../client/control.ts";
import { openWorkspace } from "../../client/runs.ts";
import { ConflictError } from "../../engine/submission.ts";
import { getRun } from "../../store/runs.ts";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { runRemit } from "../support/remit.ts";
import {
  buildAgentConfig,
  buildJudgeConfig,
  createCallGate,
  createConfigDirectory,
  KEYS,
  waitForRunEnd,
} from "./support.ts";

const SMALL = { fixture: "smoke_tiny", tests: ["B01"], judges: ["judge"], allow_text_only: true };

test("without a fleet, a submitted run goes on in this process, and can be cancelled from another", async () => {
  const hold = createCallGate();
  const bot = await startMockServer({ intercept: hold.intercept });
  const endpoints = { bot: buildAgentConfig(bot), judge: buildJudgeConfig(bot) };
  const buildConfig = (agents) => ({ ...SMALL, endpoints, agents });
  const cwd = createConfigDirectory(buildConfig({ bot: { endpoint: "bot", max_calls: 3 } }));
  const writeAgents = (agents) => writeFileSync(join(cwd, "remit.yaml"), JSON.stringify(buildConfig(agents)));
  const workspace = await openWorkspace({ cwd, env: { ...process.env, ...KEYS, REMIT_STORE: "", REMIT_HOME: "" } });
  const control = await openControl(workspace);
  onTestFinished(() => control.close().then(workspace.store.close));

  hold.close();
  const submission = { agent: "bot", run_id: "mine" };
  expect(await Promise.all([control.submit(submission), control.submit(submission)])).toEqual(["mine", "mine"]);
  await expect(control.submit({ ...submission, seed: 2 })).rejects.toThrow(ConflictError);
  await waitUntil(() => hold.isUnconditionalByTool > 0);
  expect((await runRemit(["cancel", "mine"], { cwd })).stdout).toContain("has stopped");
  expect(await getRun(workspace.store, "mine")).toMatchObject({
    state: "stopped",
    stop_reason: "The run was cancelled.",
  });
  hold.open();

  // The current config decides a resume: a removed agent is not called, and a raised budget applies.
  writeAgents({ other: { endpoint: "bot" } });
  await expect(control.resume("mine")).rejects.toThrow('There is no agent "bot"');
  writeAgents({ bot: { endpoint: "bot", max_calls: 5000 } });
  await control.resume("mine");
  expect(await waitForRunEnd(workspace.store, "mine")).toMatchObject({ state: "finished", verdict: "pass", epoch: 2 });
});

test("--all-agents gives one summary, and an agent that cannot start hides no other", async () => {
  const [passing, faulty] = [await startMockServer(), await startMockServer({ defects: ["B01"] })];
  const endpoints = {
    ...{ sound: buildAgentConfig(passing), faulty: buildAgentConfig(faulty), judge: buildJudgeConfig(passing) },
    keyless: buildAgentConfig(passing, { api_key_env: "UNSET_KEY" }),
  };
  const agents = Object.fromEntries(["keyless", "sound", "faulty"].map((name) => [name, { endpoint: name }]));
  const cwd = createConfigDirectory({ ...SMALL, endpoints, agents });
  const { code, stdout } = await runRemit(["run", "--all-agents", "--run-id", "all"], { cwd, env: KEYS });
  expect(stdout).toMatch(/faulty +all-faulty +fail \(text only, gates skipped\) +B01 +fail\n/);
  expect(stdout).not.toContain("by another run");
  expect(stdout).toMatch(/keyless: .*UNSET_KEY/);
  expect(stdout).toContain("3 agents: 1 passed, 1 failed, 1 incomplete.");
  expect(code).toBe(1);
  expect(existsSync(join(cwd, "remit-results/all-sound/scorecard.json"))).toBe(true);
});

test("--all-agents fails an agent that passes but has regressed against its baseline", async () => {
  const [passing, faulty] = [await startMockServer(), await startMockServer({ defects: ["P13"] })];
  const buildConfig = (bot) => ({
    ...{
      ...SMALL,
      tests: ["B01", "B08", "P01", "P13"],
      endpoints: { bot: buildAgentConfig(bot), judge: buildJudgeConfig(passing) },
    },
    agents: { bot: { endpoint: "bot", baseline: "latest" } },
  });
  const cwd = createConfigDirectory(buildConfig(passing));
  await runRemit(["run", "--run-id", "good"], { cwd, env: KEYS });
  const config = join(createConfigDirectory(buildConfig(faulty)), "remit.yaml");
  const { code, stdout } = await runRemit(["run", "--all-agents", "--config", config, "--json"], { cwd, env: KEYS });
  expect(JSON.parse(stdout).runs).toMatchObject([{ verdict: "pass", reason: "It regressed since run good." }]);
  expect(code).toBe(2);
});

test("--all-agents --dry-run projects each schedule against the monthly caps, with no key", async () => {
  const bot = await startMockServer();
  const price = { input: 10, output: 10 };
  const endpoints = {
    bot: buildAgentConfig(bot, { price, limits: { monthly_cost: 1e6 } }),
    judge: buildJudgeConfig(bot, { price, limits: { monthly_cost: 0.01 } }),
  };
  const agents = { twice: { endpoint: "bot", schedule: "0 3 1,15 * *" }, never: { endpoint: "bot" } };
  const { stdout } = await runRemit(["run", "--all-agents", "--dry-run", "--json"], {
    cwd: createConfigDirectory({ ...SMALL, endpoints, agents }),
  });
  const month = JSON.parse(stdout);
  expect(month.agents.map(({ runs_a_month }) => runs_a_month)).toEqual([2, 0]);
  expect(month.endpoints.map(({ over_cap }) => over_cap)).toEqual(["no", "likely"]);
  expect(month.endpoints[0].a_month.likely + month.endpoints[1].a_month.likely).toBeCloseTo(
    2 * month.agents[0].cost.likely,
  );
  expect(bot.calls).toEqual([]);
});
