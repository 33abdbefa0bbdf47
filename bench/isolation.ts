import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openControl } from "../client/control.ts";
import { withWorkspace } from "../client/runs.ts";
import { startServices } from "../test/fleet/services.ts";
import { type BenchmarkContext, type Figures, roundFigure } from "./cases.ts";
import { waitUntilServing } from "./fleet.ts";
import { type Endpoints, runTimed, spawnRemit, withEndpoints } from "./harness.ts";

const BACKLOG_RUN_COUNT = 270;
const LATENCY_MS = { slow: 2000, fast: 500 };
/** Long enough for the slow agent to answer the preflight call of every run, if all of them had a slot. */
const SETTLE_MS = 75_000;

function buildConfig(slow: Endpoints, fast: Endpoints, fixture: string): object {
  const buildEndpoint = (url: string, vendor: string): object => ({ provider: "http", url, model: vendor, vendor });
  return {
    ...{ fixture, judges: ["judge"] },
    endpoints: {
      slow: buildEndpoint(slow.getUrl("agent"), "meta"),
      fast: buildEndpoint(fast.getUrl("agent"), "meta"),
      judge: buildEndpoint(fast.getUrl("judge"), "anthropic"),
    },
    agents: {
      slow: { endpoint: "slow", team: "a" },
      fast: { endpoint: "fast", team: "b", fixture: "smoke_tiny", tests: ["B01"] },
    },
  };
}

/** Times one team's audit alone, right after another team submits its backlog, and once that backlog has settled. */
async function timeAudits(cwd: string, env: Record<string, string>): Promise<Figures> {
  const timeAudit = async (): Promise<number> => (await runTimed(["run", "--agent", "fast"], cwd, env)).seconds;
  // The first audit loads the worker's modules.
  await timeAudit();
  const alone = await timeAudit();
  await withWorkspace({ cwd, env }, async (workspace) => {
    const control = await openControl(workspace);
    for (let index = 0; index < BACKLOG_RUN_COUNT; index++) await control.submit({ agent: "slow" });
    await control.close();
  });
  const [after_burst] = await Promise.all([timeAudit(), sleep(SETTLE_MS)]);
  const settled = await timeAudit();
  return { alone, after_burst, settled, times_alone: roundFigure(Math.max(after_burst, settled) / alone) };
}

/** One worker and one judge serve both teams. */
export async function measureIsolation({ cwd, fixture }: BenchmarkContext): Promise<Figures> {
  const services = await startServices();
  const env = await services.newFleet();
  return withEndpoints({ latencyMs: LATENCY_MS.slow }, (slow) =>
    withEndpoints({ latencyMs: LATENCY_MS.fast }, async (fast) => {
      writeFileSync(join(cwd, "remit.yaml"), JSON.stringify(buildConfig(slow, fast, fixture)));
      const worker = spawnRemit(["worker"], cwd, env);
      try {
        if (worker.stderr) await waitUntilServing(worker.stderr);
        const figures = await timeAudits(cwd, env);
        const { agent } = await slow.statsByEndpoint();
        return { ...figures, slow_agent_calls: agent?.arrivals.length, slow_agent_peak: agent?.peak };
      } finally {
        if (worker.kill("SIGKILL")) await once(worker, "exit");
        await services.stop();
      }
    }),
  );
}
