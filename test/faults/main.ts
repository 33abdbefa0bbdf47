import { parseArgs } from "node:util";
import { formatTable } from "../../cli/print.ts";
import { runCampaign } from "./campaign.ts";
import { createEmbeddedHarness } from "./embedded.ts";
import { createFleetHarness } from "./fleet.ts";

const HARNESSES = {
  embedded: { make: createEmbeddedHarness, share: 0.7 },
  fleet: { make: createFleetHarness, share: 0.3 },
};

const { values } = parseArgs({
  options: {
    faults: { type: "string", default: "200" },
    seed: { type: "string", default: "1" },
    only: { type: "string" },
  },
});
const [faults, seed] = [Number(values.faults), Number(values.seed)];
if (!(faults > 0) || !Number.isInteger(seed) || (values.only && !Object.hasOwn(HARNESSES, values.only))) {
  console.error("Usage: npm run faults -- [--faults N] [--seed N] [--only embedded|fleet]");
  process.exit(1);
}

const interrupt = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => interrupt.abort());
const countByField = (injectedFaults, by) =>
  [...Map.groupBy(injectedFaults, (item) => item[by])].map(([name, all]) => [name, String(all.length)]).sort();

for (const [name, { make, share }] of Object.entries(HARNESSES)) {
  if (interrupt.signal.aborted || (values.only && values.only !== name)) continue;
  const options = { faults: values.only ? faults : faults * share, seed, log: console.error, signal: interrupt.signal };
  const { problems, injectedFaults, ...figures } = await runCampaign(make, options);
  const totals = Object.entries({ faults: injectedFaults.length, ...figures, problems: problems.length });
  const tables = [
    countByField(injectedFaults, "kind"),
    countByField(injectedFaults, "trigger"),
    totals.map((row) => row.map(String)),
  ];
  console.log([`${name}, seed ${seed}`, ...tables.map(formatTable), ...problems, ""].join("\n\n"));
  if (problems.length > 0 || interrupt.signal.aborted) process.exitCode = 1;
}
