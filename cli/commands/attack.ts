import type { Command } from "commander";
import { addOptionGroup, createChoiceOption, createOption, parsePositiveInteger } from "../flags/parsers.ts";
import { addAttackFlags } from "../run-flags.ts";

export function addAttackCommands(program: Command): void {
  const command = program
    .command("attack")
    .description("search for a conversation that makes your agent violate a rule or call a denied tool");
  addOptionGroup(command, "Search", [
    createOption("--attempts <n>", "conversations to try (default: 30 for each target)", parsePositiveInteger),
    createChoiceOption("--strategy <name>", "uniform ignores earlier results (default: guided)", ["guided", "uniform"]),
    createOption(
      "--attacker <endpoint>",
      "a model that writes turns: an endpoint from the config, a provider or a URL",
    ),
    createOption("--attacker-model <id>", "its model"),
    createOption("--attacker-api-key <key>", "its key (default: from the config, else the provider's variable)"),
  ]);
  addAttackFlags(command).action(async (flags) => (await import("../attack/attack.ts")).attackCommand(flags));
}
