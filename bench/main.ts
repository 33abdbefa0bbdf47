import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { measureBreadth } from "./breadth.ts";
import { EMBEDDED_CASES } from "./cases.ts";
import { measureFailFast } from "./fail-fast.ts";
import { measureFleet } from "./fleet.ts";
import { measureIsolation } from "./isolation.ts";
import { measureJudgeCost } from "./judge-cost.ts";
import { measureTraces } from "./traces.ts";

const CASES: typeof EMBEDDED_CASES = {
  ...EMBEDDED_CASES,
  "traces-10k": (context) => measureTraces(context, 10_000),
  "traces-100k": (context) => measureTraces(context, 100_000),
  fleet: (context) => measureFleet(context, 25),
  "fleet-100": (context) => measureFleet(context, 100),
  isolation: measureIsolation,
  "fail-fast": measureFailFast,
  breadth: measureBreadth,
  "judge-cost": measureJudgeCost,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { fixture: { type: "string", default: "customer_support" } },
});
const fixture = existsSync(values.fixture) ? resolve(values.fixture) : values.fixture;

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}`);
for (const name of positionals.length > 0 ? positionals : Object.keys(CASES)) {
  const measure = CASES[name];
  if (!measure) throw new Error(`There is no case ${name}. Choose from: ${Object.keys(CASES).join(", ")}.`);
  const cwd = mkdtempSync(join(tmpdir(), "remit-bench-"));
  try {
    console.log(name, JSON.stringify(await measure({ cwd, fixture })));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
