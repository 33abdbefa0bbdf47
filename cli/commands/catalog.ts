import { Argument, type Command, Option } from "commander";
import { addSelectorFlags } from "../run-flags.ts";

export function addCatalogCommands(program: Command): void {
  addSelectorFlags(
    program
      .command("validate")
      .description("validate a fixture, and list the inspections that do not apply to it")
      .argument("[fixture]", "a file or a bundled name (default: the config and the files it names, else fixture.yaml)")
      .option("--config <file>", "config file (default: remit.yaml, else ifixai.yaml)")
      .option("--print", "print the fixture as one file, with `extends` and `items_file` resolved")
      .option("--json", "print JSON"),
  ).action(async (fixture, flags) => (await import("../catalog/validate.ts")).validateCommand(fixture, flags));

  program
    .command("list")
    .description("list the catalog's inspections, suites or categories, or the bundled fixtures")
    .addArgument(new Argument("[what]").choices(["tests", "suites", "categories", "fixtures"]).default("tests"))
    .option("-v, --verbose", "add what each inspection tests")
    .option("--json", "print JSON")
    .action(async (listName, flags) => (await import("../catalog/list.ts")).listCommand(listName, flags));

  program
    .command("explain")
    .description("describe an inspection, and print its probes for a fixture")
    .argument("<id>", "such as B01")
    .option("-f, --fixture <fixture>", "print the probes that this fixture yields")
    .option("--inspections <dir>", "also search this directory of custom inspections")
    .addOption(new Option("--tools <mode>", "as in `run`").choices(["offer", "none"]).default("offer"))
    .option("--examples", "also print the labelled example replies")
    .action(async (id, flags) => (await import("../catalog/explain.ts")).explainCommand(id, flags));
}
