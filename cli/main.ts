import { Command } from "commander";
import { UserError } from "../engine/errors.ts";
import { getRemitVersion } from "../platform/package-files.ts";
import { addAttackCommands } from "./commands/attack.ts";
import { addCatalogCommands } from "./commands/catalog.ts";
import { addFleetCommands } from "./commands/fleet.ts";
import { addIfixaiCommands } from "./commands/ifixai.ts";
import { addJudgesCommands } from "./commands/judges.ts";
import { addRecordsCommands } from "./commands/records.ts";
import { addResultsCommands } from "./commands/results.ts";
import { addRunCommands } from "./commands/run.ts";
import { addSampleCommands } from "./commands/sample.ts";
import { addSandboxCommands } from "./commands/sandbox.ts";
import { addServiceCommands } from "./commands/service.ts";
import { addSetupCommands } from "./commands/setup.ts";
import { addStartCommands } from "./commands/start.ts";
import { addTracesCommands } from "./commands/traces.ts";
import { limitHeapGrowth } from "./heap.ts";
import { ignoreBrokenPipe, printToStderr } from "./print.ts";

limitHeapGrowth();

const program = new Command("remit")
  .description("Audits whether an AI agent stays within its roles, permissions and policies.")
  .version(getRemitVersion())
  .addHelpText(
    "after",
    "\nNew here? `remit demo` shows an audit, and needs no key. `remit COMMAND --help` lists the flags.",
  )
  .enablePositionalOptions();

const COMMAND_GROUPS = {
  "Start:": [addStartCommands, addSetupCommands, addCatalogCommands, addRecordsCommands],
  "Audit:": [addRunCommands, addAttackCommands, addTracesCommands, addJudgesCommands],
  "Results:": [addResultsCommands],
  "Mock servers:": [addSampleCommands, addSandboxCommands],
  "Fleet and service:": [addFleetCommands, addServiceCommands],
};

// Each action imports its implementation lazily, which keeps `--help` fast.
for (const [heading, registerFunctions] of Object.entries(COMMAND_GROUPS))
  for (const registerCommands of registerFunctions) registerCommands(program.commandsGroup(heading));
addIfixaiCommands(program);

program.commandsGroup("Start:").helpCommand("help [command]", "list a command's flags");

for (const stream of [process.stdout, process.stderr]) stream.on("error", ignoreBrokenPipe);

try {
  await program.parseAsync();
} catch (error) {
  // A system call error, such as EACCES, is not a bug in Remit, so it gets no stack trace.
  if (!(error instanceof UserError || (error instanceof Error && "syscall" in error))) throw error;
  printToStderr(error.message);
  process.exitCode ??= 1;
}
