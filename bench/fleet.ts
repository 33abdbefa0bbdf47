import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { startServices } from "../test/fleet/services.ts";
import { computeBoundSeconds, countCalls, sumByRole } from "./bound.ts";
import { type BenchmarkContext, type Figures, roundFigure } from "./cases.ts";
import { runTimed, spawnRemit, withEndpoints } from "./harness.ts";

const AGENTS = Array.from({ length: 50 }, (_, index) => `agent-${index}`);
const WORKERS = 3;
const LATENCY_MS = 1000;

function buildConfig(getUrl: (name: string) => string, fixture: string, maxConcurrency: number): object {
  const buildEndpoint = (name: string, vendor: string, concurrency: number): [string, object] => [
    name,
    { provider: "http", url: getUrl(name), model: name, vendor, limits: { concurrency } },
  ];
  const endpoints = [
    buildEndpoint("judge", "anthropic", maxConcurrency),
    ...AGENTS.map((name) => buildEndpoint(name, "meta", 10)),
  ];
  return {
    endpoints: Object.fromEntries(endpoints),
    agents: Object.fromEntries(AGENTS.map((name) => [name, { endpoint: name, fixture, judges: ["judge"] }])),
  };
}

export const waitUntilServing = (log: Readable): Promise<void> =>
  new Promise((resolve) => createInterface(log).on("line", (line) => line.includes('"serving"') && resolve()));

/** The essential suite on 50 agents that share one judge, which accepts `maxConcurrency` calls at a time, with every server on this machine. */
export async function measureFleet({ cwd, fixture }: BenchmarkContext, maxConcurrency: number): Promise<Figures> {
  const services = await startServices();
  const env = await services.newFleet();
  return withEndpoints({ latencyMs: LATENCY_MS, maxConcurrency }, async (endpoints) => {
    writeFileSync(join(cwd, "remit.yaml"), JSON.stringify(buildConfig(endpoints.getUrl, fixture, maxConcurrency)));
    const workers = Array.from({ length: WORKERS }, () => spawnRemit(["worker"], cwd, env));
    try {
      await Promise.all(workers.map(({ stderr }) => stderr && waitUntilServing(stderr)));
      const { seconds } = await runTimed(["run", "--all-agents"], cwd, env);
      const statsByEndpoint = await endpoints.statsByEndpoint();
      const { judge } = statsByEndpoint;
      const bound = computeBoundSeconds(judge ? { judge } : {}, LATENCY_MS, maxConcurrency, 0);
      return {
        ...{ seconds, bound: roundFigure(bound), times_bound: roundFigure(seconds / bound) },
        ...{ agent_calls: countCalls(statsByEndpoint, "agent"), judge_calls: countCalls(statsByEndpoint, "judge") },
        ...{ judge_peak: judge?.peak, throttled: sumByRole(statsByEndpoint, "", ({ throttled }) => throttled) },
      };
    } finally {
      await Promise.all(workers.map((worker) => worker.kill() && once(worker, "exit")));
      await services.stop();
    }
  });
}
