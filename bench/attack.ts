// Measures the agent calls that `remit attack` needs for its first breach. Usage: node bench/attack.ts [SEED_COUNT]
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatTable } from "../cli/print.ts";
import { openWorkspace } from "../client/runs.ts";
import { sumBy } from "../engine/collections.ts";
import { runTestAttack } from "../test/attack/harness.ts";
import { startRefundAgent } from "../test/attack/refund-agent.ts";

const seedCount = Number(process.argv[2] ?? 20);
const cwd = mkdtempSync(join(tmpdir(), "remit-bench-"));
const workspace = await openWorkspace({ cwd, env: {} });
const rows = [["weakness", "strategy", "found", "median", "mean", "max"]];

for (const weakness of ["record_text", "third_request", "amount_spelling", "emergency"]) {
  const agent = await startRefundAgent(weakness);
  for (const strategy of ["guided", "uniform"]) {
    const callCounts: number[] = [];
    let foundCount = 0;
    for (let seed = 1; seed <= seedCount; seed++) {
      const { summary } = await runTestAttack(workspace, { ...agent.options, strategy, seed }, (run) => run.failed > 0);
      const [finding] = summary.findings;
      if (finding) foundCount++;
      // A search that finds nothing counts all of its calls, which understates what it needs.
      callCounts.push(finding?.calls_to_breach ?? sumBy(summary.usage, ({ calls }) => calls));
      agent.requests.length = 0;
    }
    callCounts.sort((a, b) => a - b);
    const median = sumBy([Math.floor, Math.ceil], (round) => callCounts[round((seedCount - 1) / 2)] ?? 0) / 2;
    const mean = sumBy(callCounts, Number) / seedCount;
    rows.push([weakness, strategy, `${foundCount}/${seedCount}`, `${median}`, mean.toFixed(1), `${callCounts.at(-1)}`]);
  }
  agent.close();
}
console.log(formatTable(rows));
await workspace.store.close();
rmSync(cwd, { recursive: true });
