import type { Command } from "commander";
import { parsePositiveInteger } from "../flags/parsers.ts";
import { addResumeFlags, addRunFlags } from "../run-flags.ts";

export function addRunCommands(program: Command): void {
  program
    .command("demo")
    .description("audit the bundled sample agent on loopback; it needs no key")
    .action(async () => (await import("../run/demo.ts")).demoCommand());

  addRunFlags(program.command("run").description("audit an agent")).action(async (flags) =>
    (await import("../run/run.ts")).runCommand(flags),
  );

  addResumeFlags(
    program
      .command("resume")
      .description("resume a stopped run; stored responses are not requested again")
      .argument("<run>", "a run id, or latest"),
  ).action(async (run, flags) => (await import("../run/run.ts")).resumeCommand(run, flags));

  program
    .command("runs")
    .description("list the stored runs, newest first")
    .option("--agent <name>", "only this agent's runs")
    .option("--limit <count>", "maximum number of runs", parsePositiveInteger, 20)
    .option("--json", "print JSON")
    .action(async (flags) => (await import("../run/runs.ts")).runsCommand(flags));
}
