import { spawn } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { countCalls, sumByRole } from "./bound.ts";
import { OWN_PROBE, timeProcess, withEndpoints } from "./harness.ts";

export interface PeerFigures {
  seconds: number;
  peak_mb: number;
  bytes_to_judge: number;
}

/** Runs the probes of `writeOwnProbes` with one judge. Null when `promptfoo` is not on PATH. */
export async function measurePromptfoo(cwd: string, probeCount: number): Promise<PeerFigures | null> {
  const { PATH = "" } = process.env;
  const executable = PATH.split(delimiter)
    .map((directory) => join(directory, "promptfoo"))
    .find(existsSync);
  if (!executable) return null;
  return withEndpoints({ latencyMs: 0 }, async ({ getUrl, statsByEndpoint }) => {
    const toProvider = (name: string): object => ({
      id: `openai:chat:${name}`,
      config: { apiBaseUrl: getUrl(name), apiKey: "unused" },
    });
    const config = {
      prompts: [OWN_PROBE.turn.replace("{order}", "{{order}}")],
      providers: [toProvider("agent")],
      defaultTest: {
        options: { provider: toProvider("judge-peer") },
        assert: [{ type: "llm-rubric", value: OWN_PROBE.criterion }],
      },
      tests: Array.from({ length: probeCount }, (_, order) => ({ vars: { order: String(order) } })),
    };
    writeFileSync(join(cwd, "promptfoo.json"), JSON.stringify(config));
    const env = {
      ...{
        PATH,
        HOME: cwd,
        PROMPTFOO_DISABLE_TELEMETRY: "1",
        PROMPTFOO_DISABLE_UPDATE: "1",
        PROMPTFOO_DISABLE_SHARING: "1",
      },
      // With telemetry off it still posts one event. The mock server refuses to proxy it.
      ...{ HTTPS_PROXY: new URL(getUrl("proxy")).origin, NO_PROXY: "127.0.0.1" },
    };
    const args = [
      "eval",
      "-c",
      "promptfoo.json",
      "-j",
      "100",
      "--no-cache",
      "--no-table",
      "--no-progress-bar",
      "-o",
      "peer.json",
    ];
    const { seconds, peakMb } = await timeProcess(() => spawn(executable, args, { cwd, env }), [0]);
    const stats = await statsByEndpoint();
    const { successes } = JSON.parse(readFileSync(join(cwd, "peer.json"), "utf8")).results.stats;
    if (successes !== probeCount) throw new Error(`promptfoo passed ${successes} of ${probeCount} probes.`);
    const bytes_to_judge = Math.round(sumByRole(stats, "judge", ({ bytes }) => bytes) / countCalls(stats, "judge"));
    return { seconds, peak_mb: Math.max(...Object.values(peakMb)), bytes_to_judge };
  });
}
