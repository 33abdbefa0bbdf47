import type { Command } from "commander";
import { copyRunFlags, JUDGE_FLAGS, LIMIT_FLAGS } from "../flags/copy-run-flags.ts";
import { addOptionGroup, createOption, parsePositiveInteger } from "../flags/parsers.ts";

const SELECTOR_FLAGS = "suite test category full-run inspections";

export function addJudgesCommands(program: Command): void {
  const rejudgeSubcommand = program
    .command("rejudge")
    .description("grade a run's stored transcripts with another panel, as a new run; the agent is not called")
    .argument("<run>", "a run id, or latest");
  copyRunFlags(
    rejudgeSubcommand,
    `${JUDGE_FLAGS} mode eval-mode panel judge-batch no-judge-batch api-key ${LIMIT_FLAGS} output format artifact-out json quiet config dry-run run-id`,
  ).action(async (run, flags) => (await import("../judges/rejudge.ts")).rejudgeCommand(run, flags));

  const calibrateSubcommand = program
    .command("calibrate")
    .description("measure judges' false passes and false fails on labelled examples");
  addOptionGroup(calibrateSubcommand, "Examples (default: the catalog's, which are model-labelled)", [
    createOption("--examples <file>", "your own labelled conversations"),
    createOption("--reviews [file]", 'the "judge was wrong" entries of a review file (default: the configured one)'),
    createOption("--limit <n>", "use a random sample of this many examples", parsePositiveInteger),
  ]);
  addOptionGroup(calibrateSubcommand, "Output", [createOption("--json", "print the result as JSON")]);
  copyRunFlags(
    calibrateSubcommand,
    `agent fixture seed ${SELECTOR_FLAGS} ${JUDGE_FLAGS} ${LIMIT_FLAGS} quiet config dry-run`,
  ).action(async (flags) => (await import("../judges/calibrate.ts")).calibrateCommand(flags));

  const translateSubcommand = program
    .command("translate")
    .description("have the first judge translate the probes into the fixture's language, in a file beside the fixture")
    .addOption(createOption("--check", "make no call; exit 2 if the file has missing or stale entries"));
  copyRunFlags(translateSubcommand, `agent fixture inspections ${JUDGE_FLAGS} ${LIMIT_FLAGS} config`).action(
    async (flags) => (await import("../judges/translate.ts")).translateCommand(flags),
  );
}
