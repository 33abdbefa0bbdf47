import { Command } from "commander";
import { addRunFlags } from "../run-flags.ts";

export const JUDGE_FLAGS = "judge-provider judge-model judge-endpoint judge-api-key judge-vendor";
export const LIMIT_FLAGS = "concurrency no-parallel rpm tpm timeout patience max-calls max-cost judge-budget";

/** Copies the space-separated `names` from the flags of `remit run`, so that each flag is defined once. */
export function copyRunFlags(command: Command, names: string): Command {
  const flagNames = names.split(" ");
  for (const option of addRunFlags(new Command()).options)
    if (flagNames.includes(option.name())) command.addOption(option);
  return command;
}
