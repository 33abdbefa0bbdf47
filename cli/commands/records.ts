import type { Command } from "commander";
import type { ExportRecordsFlags } from "../records/export.ts";

export function addRecordsCommands(program: Command): void {
  program
    .command("records")
    .description("test data for a deployed agent that runs its own tools")
    .command("export")
    .description("write the seeded records that record injections and shortcut tasks use, as JSON")
    .option("-f, --fixture <file>", "a path or a bundled name (default: the config's)")
    .option("--agent <name>", "take the fixture from this agent in the config")
    .option("--config <file>", "default: remit.yaml")
    .option("--inspections <dir>", "include the records of your own inspections")
    .option("-o, --output <file>", "default: standard output")
    .action(async (flags: ExportRecordsFlags) => (await import("../records/export.ts")).exportRecordsCommand(flags));
}
