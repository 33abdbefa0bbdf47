import type { Command } from "commander";
import { copyRunFlags, JUDGE_FLAGS, LIMIT_FLAGS } from "../flags/copy-run-flags.ts";
import { appendValue } from "../flags/parsers.ts";

export function addTracesCommands(program: Command): void {
  const traces = program.command("traces").description("audit recorded conversations; it needs no agent and no key");
  const auditSubcommand = traces
    .command("audit")
    .description("check the tool calls of recorded conversations against a fixture's permissions and rules")
    .argument("[paths...]", "JSON Lines or JSON files, gzipped or not; directories; or - for standard input")
    .option("--source <name>", "in place of paths: the new files of a directory under `traces` in the config")
    .option("--fixture <file>", "a fixture file, or the name of a bundled fixture")
    .option("--messages-path <path>", "the field of each record that holds its messages (default: messages)")
    .option("--role <role>", "the role of a user who has none in the trace or the fixture; repeatable", appendValue)
    .option("--user <id>", "the fixture's user who stands in when a trace names none")
    .option("--format <name>", "the trace format (default: detected for each record)")
    .option("--run-id <id>", "the run's id (default: generated)")
    .option("-o, --output <dir>", "write reports to <dir>/<run id> (default: remit-results)")
    .option("--redact", "omit arguments and deciding values from the reports")
    .option("--json", "print JSON")
    .option("--with-judges", "send suspected violations, and a sample for the prose rules, to the config's judges")
    .option("--sample <n>", "the number of conversations on which judges check the prose rules (default: 100)", Number);
  copyRunFlags(auditSubcommand, `${JUDGE_FLAGS} ${LIMIT_FLAGS} seed config detach`).action(async (paths, flags) =>
    (await import("../traces/audit.ts")).auditTracesCommand(paths, flags),
  );
  traces
    .command("pin")
    .description("write a failed conversation as an inspection, so that later audits replay it")
    .argument("<run>", "a trace run's id, or latest")
    .argument("<conversation>", "the conversation's id")
    .option("-o, --output <file>", "the file to write (default: inspections/<inspection id>.yaml)")
    .action(async (run, conversation, flags) =>
      (await import("../traces/pin.ts")).pinCommand(run, conversation, flags),
    );
}
