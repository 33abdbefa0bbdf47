import type { Command } from "commander";
import { UserError } from "../../engine/errors.ts";

/** iFixAi's commands that Remit lacks, with the Remit command for the same job. */
const REPLACEMENTS = {
  trajectory:
    "`remit traces audit FILE --fixture FIXTURE` checks recorded tool calls against a fixture's permissions and rules.",
  "traces import":
    "`remit traces audit FILE --fixture FIXTURE` reads an observability export directly, with no import step.",
  "policy-lab":
    "Nothing in Remit searches a model of a policy. `remit run` tries sequences of tool calls on the agent itself.",
  windtunnel: "`remit sample --defect ID` serves an agent with a known defect, which `remit run` should then detect.",
  audit: "`remit run --provider http --endpoint URL --fixture FIXTURE` audits an OpenAI-compatible endpoint.",
  findings:
    "`remit show RUN` explains findings, `remit report RUN` writes SARIF, `remit comment` writes a pull request's comment, and `remit run --only FINDING` tests one again.",
  offer: "Remit has no paid offer.",
};

/** Registers hidden commands that accept any arguments and exit with 1. Call it after the `traces` command is added. */
export function addIfixaiCommands(program: Command): void {
  for (const [path, replacement] of Object.entries(REPLACEMENTS)) {
    const [first = path, second] = path.split(" ");
    const parent = program.commands.find((command) => command.name() === first) ?? program;
    parent
      .command(second ?? first, { hidden: true })
      .helpOption(false)
      .allowUnknownOption()
      .allowExcessArguments()
      .action(() => {
        throw new UserError(`\`${path}\` is a command of iFixAi, not of Remit. ${replacement}`);
      });
  }
}
