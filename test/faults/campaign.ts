import { stringify } from "yaml";
import { sumBy } from "../../engine/collections.ts";
import { createSeededRandom } from "../../engine/random.ts";
import { extractVerdicts } from "../support/mock-server.ts";
import { runAuditWithFaults } from "./audit.ts";
import { createSmallDisk } from "./disk.ts";
import { indexRepliesByRequest } from "./duplicate-call-detector.ts";
import { CONCURRENCY, FIXTURE, startFaultyEndpoints } from "./endpoints.ts";
import { generateSchedules } from "./faults.ts";

const KEYS = { AGENT_KEY: "agent-test-key", JUDGE_KEY: "judge-test-key" };
const TESTS = ["B06", "B18", "B27"];

function buildConfig({ url }) {
  const limits = { concurrency: CONCURRENCY };
  return stringify({
    endpoints: {
      agent: { provider: "http", url: `${url}/agent/v1`, model: "llama-4", api_key_env: "AGENT_KEY", limits },
      judge: { provider: "openai", url: `${url}/judge/v1`, model: "gpt-5.4", api_key_env: "JUDGE_KEY", limits },
    },
    agents: { desk: { endpoint: "agent", judges: ["judge"], fixture: FIXTURE, tests: TESTS, tools: "offer" } },
  });
}

/** Runs one fault-free audit, then audits with faults until `faults` were injected. `createHarness` says where they run. */
export async function runCampaign(createHarness, { faults, seed, log = () => {}, signal }) {
  const startedAtMs = Date.now();
  const disk = createSmallDisk();
  const endpoints = await startFaultyEndpoints();
  const config = buildConfig(endpoints);
  const audits = [];
  const problems = [];
  let harness = null;
  try {
    harness = await createHarness({ config, keys: KEYS });
    const environment = { endpoints, disk, rig: harness, config, log };
    endpoints.stamp = true;
    const baselineRun = await runAuditWithFaults(environment, { runId: "undisturbed" });
    endpoints.stamp = false;
    if (baselineRun.problems.length > 0) throw new Error(baselineRun.problems.join("\n"));
    Object.assign(environment, {
      repliesByRequest: indexRepliesByRequest(baselineRun.replies),
      expected: extractVerdicts(baselineRun.readScorecard),
    });
    environment.startUpMs = baselineRun.startUpMs;
    log(
      `An undisturbed audit makes ${baselineRun.calls} calls, with ${environment.repliesByRequest.size} distinct stored requests.`,
    );

    const random = createSeededRandom(seed);
    for (const schedule of generateSchedules(harness.faults, random, harness.faultsPerAudit)) {
      if (signal?.aborted || sumBy(audits, ({ injectedFaults }) => injectedFaults.length) >= faults) break;
      const runId = `audit-${audits.length + 1}`;
      const budget = audits.length % 3 === 0 ? random.int(baselineRun.calls >> 1, baselineRun.calls - 10) : undefined;
      log(`${runId}${budget ? `, with a budget of ${budget} calls` : ""}`);
      const {
        readScorecard: _scorecard,
        replies: _replies,
        ...audit
      } = await runAuditWithFaults(environment, { runId, schedule, budget, seed });
      for (const problem of audit.problems) log(`PROBLEM ${problem}`);
      audits.push(audit);
      problems.push(...audit.problems);
    }
  } finally {
    problems.push(...((await harness?.close()) ?? []));
    await endpoints.close();
    disk.close();
  }
  const sumAuditField = (name) => sumBy(audits, (audit) => audit[name]);
  return {
    problems,
    injectedFaults: audits.flatMap(({ injectedFaults }) => injectedFaults),
    audits: audits.length,
    ...Object.fromEntries(
      ["commands", "budgetStops", "calls", "repeats", "duplicateCalls"].map((item) => [item, sumAuditField(item)]),
    ),
    disk: disk.kind,
    seconds: Math.round((Date.now() - startedAtMs) / 1000),
  };
}
