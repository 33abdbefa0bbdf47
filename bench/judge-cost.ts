import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Scorecard } from "../engine/scorecard.ts";
import { type CachingProvider, startCachingProvider } from "./caching-provider.ts";
import { type BenchmarkContext, type Figures, roundFigure } from "./cases.ts";
import { runTimed, writeOwnProbes } from "./harness.ts";

/** Relative to uncached input. Some models read at 0.05. */
const READ_PRICE = 0.1;
const WRITE_PRICE = 1.25;

/** `prompt_cache` is set because a loopback URL is no provider's own host. */
const JUDGES = {
  openai: { provider: "openai", model: "gpt-6-luna", prompt_cache: true },
  responses: { provider: "responses", model: "gpt-6-luna", prompt_cache: true },
  anthropic: { provider: "anthropic", model: "claude-sonnet-5-5", prompt_cache: true },
  "bedrock-claude": { provider: "bedrock", model: "global.anthropic.claude-sonnet-5-5", prompt_cache: true },
  "bedrock-nova": { provider: "bedrock", model: "us.amazon.nova-pro-v1:0", prompt_cache: true },
  "high-minimum": { provider: "anthropic", model: "claude-haiku-4-5", prompt_cache: true },
  "no-cache": { provider: "http", model: "local" },
};

/** The characters that each provider bills for a call, with the output schema, at cached prices. */
async function measureBilledCharacters(
  { cwd, fixture }: BenchmarkContext,
  provider: CachingProvider,
): Promise<Figures> {
  const runAudit = async (endpoints: object, flags: string[]): Promise<Scorecard> => {
    writeFileSync(join(cwd, "remit.yaml"), JSON.stringify({ endpoints, judges: Object.keys(endpoints) }));
    const args = ["run", "--provider", "mock", "--panel", "all", "-j", "50", "--json", ...flags];
    return JSON.parse((await runTimed(args, cwd, { JUDGE_KEY: "benchmark-key" })).stdout);
  };
  const judges = Object.fromEntries(
    Object.entries(JUDGES).map(([name, judge]) => [
      name,
      { ...judge, url: provider.getUrl(name), api_key_env: "JUDGE_KEY" },
    ]),
  );
  const { usage } = await runAudit(judges, ["--fixture", "refund_desk", "--grounding", "fixture", "--full-run"]);
  const figures: Figures = {};
  for (const [name, { calls, input, read, written }] of provider.statsByName)
    figures[name] = {
      calls,
      sent: Math.round(input / calls),
      billed: Math.round((input + read * (READ_PRICE - 1) + written * (WRITE_PRICE - 1)) / calls),
      dollars_saved: roundFigure(usage.find(({ endpoint }) => endpoint === name)?.cache_saving ?? 0),
    };

  await runAudit({ short: { ...JUDGES["no-cache"], url: provider.getUrl("short") } }, [
    "--fixture",
    fixture,
    "--grounding",
    "none",
    ...writeOwnProbes(cwd, 200),
  ]);
  const { requestBytes = 0, calls = 1 } = provider.statsByName.get("short") ?? {};
  return { ...figures, bytes_for_an_own_probe: Math.round(requestBytes / calls) };
}

export async function measureJudgeCost(context: BenchmarkContext): Promise<Figures> {
  const provider = await startCachingProvider();
  return measureBilledCharacters(context, provider).finally(provider.close);
}
