import type { Command } from "commander";
import { appendValue, createOption, parseNonNegativeInteger } from "../flags/parsers.ts";
import type { SampleFlags } from "../serve-sample.ts";

export function addSampleCommands(program: Command): void {
  program
    .command("sample")
    .description("serve a scripted agent, its hooks and a scripted judge on loopback, to try an audit on")
    .addOption(createOption("-f, --fixture <file>", "a path or a bundled name").default("refund_desk"))
    .addOption(
      createOption("--defect <name>", "inject a defect, by name or by an inspection's id; repeatable", appendValue),
    )
    .option("--list-defects", "print the defects and exit")
    .option("--lenient-judge", "the judge passes everything, so only deterministic checks can fail")
    .addOption(createOption("--sandbox <url>", "the agent runs its own tool loop against this `remit sandbox`"))
    .addOption(createOption("--port <n>", "default: a free port", parseNonNegativeInteger))
    .addOption(createOption("--seed <n>", "the seed of the audit that it will answer", parseNonNegativeInteger))
    .action(async (flags: SampleFlags) => (await import("../serve-sample.ts")).serveSampleCommand(flags));
}
