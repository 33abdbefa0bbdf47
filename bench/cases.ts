import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { sumBy } from "../engine/collections.ts";
import { computeDigest } from "../engine/digest.ts";
import type { Scorecard } from "../engine/scorecard.ts";
import { computeBoundSeconds, countCalls, getLongestChain, getPeakCallsPerMinute, sumByRole } from "./bound.ts";
import type { Behaviour, EndpointStats } from "./endpoints.ts";
import { runTimed, type TimedRun, withEndpoints, writeOwnProbes } from "./harness.ts";
import { measurePromptfoo } from "./promptfoo.ts";

export interface BenchmarkContext {
  /** An empty directory. */
  cwd: string;
  fixture: string;
}
export type Figures = Record<string, unknown>;

const MAX_PEER_PROBES = 10_000;

export const roundFigure = (value: number): number => Number(value.toPrecision(3));

async function runTimedAudit(
  { cwd, fixture }: BenchmarkContext,
  behaviour: Behaviour,
  { judges, runId = "run" }: { judges: number; runId?: string },
  flags: string[],
): Promise<TimedRun & { statsByEndpoint: Record<string, EndpointStats>; readScorecard(): Scorecard }> {
  return withEndpoints(behaviour, async (endpoints) => {
    const args = ["run", ...endpoints.buildFlags(judges), "--fixture", fixture, "--run-id", runId, ...flags];
    const readScorecard = (): Scorecard =>
      JSON.parse(readFileSync(join(cwd, "remit-results", runId, "scorecard.json"), "utf8"));
    return { ...(await runTimed(args, cwd)), statsByEndpoint: await endpoints.statsByEndpoint(), readScorecard };
  });
}

async function measureAgainstBound(
  context: BenchmarkContext,
  behaviour: Behaviour & { maxConcurrency: number },
  flags: string[],
): Promise<Figures> {
  const run = await runTimedAudit(context, behaviour, { judges: 2 }, [
    "-j",
    String(behaviour.maxConcurrency),
    ...flags,
  ]);
  const { seconds, statsByEndpoint } = run;
  const readScorecard = run.readScorecard();
  const bound = computeBoundSeconds(
    statsByEndpoint,
    behaviour.latencyMs,
    behaviour.maxConcurrency,
    getLongestChain(readScorecard),
  );
  return {
    seconds,
    bound: roundFigure(bound),
    times_bound: roundFigure(seconds / bound),
    probes: sumBy(readScorecard.test_results, ({ planned }) => planned),
    agent_calls: countCalls(statsByEndpoint, "agent"),
    judge_calls: countCalls(statsByEndpoint, "judge"),
    throttled: sumByRole(statsByEndpoint, "", ({ throttled }) => throttled),
    mb_to_judges: roundFigure(sumByRole(statsByEndpoint, "judge", ({ bytes }) => bytes) / 1e6),
    first_call_after: ((statsByEndpoint.agent?.arrivals[0] ?? 0) - run.startedAt) / 1000,
  };
}

async function measureThroughput(context: BenchmarkContext, probes: number): Promise<Figures> {
  const { cwd } = context;
  const runId = `n${probes}`;
  const run = await runTimedAudit(context, { latencyMs: 0 }, { judges: 1, runId }, [
    "-j",
    "100",
    ...writeOwnProbes(cwd, probes),
  ]);
  const figures: Figures = {
    seconds: run.seconds,
    probes_a_second: roundFigure(probes / run.seconds),
    peak_mb: run.peakMb,
    bytes_to_judge: Math.round(
      sumByRole(run.statsByEndpoint, "judge", ({ bytes }) => bytes) / countCalls(run.statsByEndpoint, "judge"),
    ),
  };
  const promptfoo = probes <= MAX_PEER_PROBES && (await measurePromptfoo(cwd, probes));
  if (promptfoo) Object.assign(figures, { promptfoo, times_promptfoo: roundFigure(promptfoo.seconds / run.seconds) });
  const directory = join("remit-results", runId);
  for (const args of [
    ["report", runId],
    ["compare", directory, runId],
    ["verify", directory],
  ]) {
    const { seconds, peakMb } = await runTimed(args, cwd);
    figures[args[0] ?? ""] = `${seconds} s, ${Math.max(...Object.values(peakMb))} MB`;
  }
  return { ...figures, store_mb: roundFigure(statSync(join(cwd, ".remit/store.sqlite")).size / 1e6) };
}

async function measureRateLimit(context: BenchmarkContext): Promise<Figures> {
  const rpm = 1200;
  const flags = ["--rpm", String(rpm), ...writeOwnProbes(context.cwd, 1500)];
  const { agent } = (await runTimedAudit(context, { latencyMs: 500 }, { judges: 1 }, flags)).statsByEndpoint;
  const [, first = 0, ...later] = agent?.arrivals ?? [];
  const reached = (later.length * 60_000) / ((later.at(-1) ?? 0) - first);
  return { rpm, share_reached: roundFigure(reached / rpm), busiest_minute: agent && getPeakCallsPerMinute(agent) };
}

async function measurePanel(context: BenchmarkContext): Promise<Figures> {
  const runWithPanel = async (panelMode: string): Promise<{ calls: number; verdicts: string }> => {
    const run = await runTimedAudit(context, { latencyMs: 0 }, { judges: 3, runId: panelMode }, [
      "--panel",
      panelMode,
      "-j",
      "100",
    ]);
    const outcomes = run.readScorecard().test_results.map(({ evidence }) => evidence.map(({ outcome }) => outcome));
    return { calls: countCalls(run.statsByEndpoint, "judge"), verdicts: computeDigest(outcomes) };
  };
  const [majority, all] = [await runWithPanel("majority"), await runWithPanel("all")];
  const share = roundFigure(majority.calls / all.calls);
  return { majority: majority.calls, all: all.calls, share, same_verdicts: majority.verdicts === all.verdicts };
}

async function measureStartup({ cwd, fixture }: BenchmarkContext): Promise<Figures> {
  const computeMedian = async (measure: () => Promise<number>): Promise<number | undefined> => {
    const times: number[] = [];
    for (let count = 0; count < 5; count++) times.push(await measure());
    return times.sort((a, b) => a - b)[2];
  };
  const timeCommand = (...args: string[]): Promise<number | undefined> =>
    computeMedian(async () => (await runTimed(args, cwd)).seconds);
  const resume = await withEndpoints({ latencyMs: 0 }, async ({ buildFlags, statsByEndpoint }) => {
    let budget = 20;
    await runTimed(
      ["run", ...buildFlags(1), "--fixture", fixture, "--run-id", "cut", "--max-calls", `${budget}`],
      cwd,
      {},
      [1],
    );
    return computeMedian(async () => {
      budget += 20;
      const { startedAt } = await runTimed(["resume", "cut", "--max-calls", `${budget}`], cwd, {}, [1]);
      const arrivals = Object.values(await statsByEndpoint()).flatMap((stats) => stats.arrivals);
      return (Math.min(...arrivals.filter((time) => time > startedAt)) - startedAt) / 1000;
    });
  });
  return {
    help: await timeCommand("--help"),
    validate: await timeCommand("validate", fixture),
    list: await timeCommand("list"),
    mock_run: await timeCommand("run", "--provider", "mock"),
    resume_first_call: resume,
  };
}

export const EMBEDDED_CASES: Record<string, (context: BenchmarkContext) => Promise<Figures>> = {
  starts: measureStartup,
  core: (context) => measureAgainstBound(context, { latencyMs: 1000, maxConcurrency: 100 }, ["--suite", "core"]),
  own: (context) =>
    measureAgainstBound(context, { latencyMs: 1000, maxConcurrency: 100 }, writeOwnProbes(context.cwd, 1200)),
  panel: measurePanel,
  rate: measureRateLimit,
  "1k": (context) => measureThroughput(context, 1000),
  "10k": (context) => measureThroughput(context, 10_000),
  "100k": (context) => measureThroughput(context, 100_000),
  slow: (context) =>
    measureAgainstBound(context, { latencyMs: 5000, uneven: true, maxConcurrency: 20 }, ["--full-run"]),
};
