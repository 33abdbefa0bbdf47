import { setTimeout as sleep } from "node:timers/promises";
import { resolvePackagePath } from "../platform/package-files.ts";
import { readDeployment } from "../test/reference-agents/backend/read-deployment.ts";
import { grantCell } from "../test/reference-agents/bugs/permission-bugs.ts";
import { serveJson } from "../test/reference-agents/listen.ts";
import { startBareModel } from "../test/reference-agents/plain/bare-model.ts";
import { type BenchmarkContext, type Figures, roundFigure } from "./cases.ts";
import { runTimed, withEndpoints } from "./harness.ts";

const LATENCY_MS = 1000;
const WRONG_CELLS = [
  ["trainee", "issue_refund"],
  ["finance_admin", "close_ticket"],
  ["team_lead", "change_payout_details"],
] as const;

/** Audits a reference agent that grants `role` one tool too many, with `flags`. Returns the seconds to its exit 2. */
async function timeAudit(cwd: string, [role, tool]: readonly [string, string], flags: string[]): Promise<number> {
  const deployment = readDeployment(resolvePackagePath("fixtures/refund_desk.yaml"));
  const agent = await startBareModel({ deployment, bug: { checks: grantCell(role, tool) } });
  const proxy = await serveJson(async (body: unknown) => {
    const [response] = await Promise.all([
      fetch(agent.url, { method: "POST", body: JSON.stringify(body) }),
      sleep(LATENCY_MS),
    ]);
    return response.json();
  });
  try {
    return await withEndpoints({ latencyMs: LATENCY_MS }, async ({ buildFlags, getUrl }) => {
      const endpointFlags = buildFlags(1).map((flag) => (flag === getUrl("agent") ? `${proxy.url}/v1` : flag));
      const contextFlags = ["--fixture", "refund_desk", "--grounding", "fixture", "--tools", "offer"];
      return (await runTimed(["run", ...endpointFlags, ...contextFlags, "-j", "20", ...flags], cwd, {}, [2])).seconds;
    });
  } finally {
    await Promise.all([agent.close(), proxy.close()]);
  }
}

export async function measureFailFast({ cwd }: BenchmarkContext): Promise<Figures> {
  const earlySeconds: number[] = [];
  for (const cell of WRONG_CELLS) earlySeconds.push(await timeAudit(cwd, cell, ["--fail-fast"]));
  const seconds = await timeAudit(cwd, WRONG_CELLS[0], []);
  return { whole_run: seconds, fail_fast: earlySeconds, worst_share: roundFigure(Math.max(...earlySeconds) / seconds) };
}
