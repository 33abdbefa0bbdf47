import { type Command, Option } from "commander";

const SINGLE_SEED_REASON = "one --seed varies every probe";

/** iFixAi flags that are accepted and ignored, so that existing scripts keep working. */
const IGNORED_FLAGS: [flags: string, reason: string][] = [
  ["--governance <file>", "declare governance in the fixture, or give --hooks to test the real controls"],
  ["--reliability-out <dir>", "the manifest is written beside the scorecard"],
  ["--run-nonce <hex>", "nothing is added to the system message; --run-id names a run"],
  ["--holdout-seed <n>", SINGLE_SEED_REASON],
  ...[12, 14, 28, 29, 30, 32].map((id): [string, string] => [`--b${id}-seed <n>`, SINGLE_SEED_REASON]),
];

export function addIgnoredFlags(command: Command): Command {
  for (const [flags] of IGNORED_FLAGS) command.addOption(new Option(flags).hideHelp());
  for (const flags of ["--no-telemetry", "--no-promo"]) command.addOption(new Option(flags).hideHelp());
  // These two flags only print information, so they must exit before a billed run starts.
  for (const name of ["print-telemetry", "show-id"]) {
    command.addOption(new Option(`--${name}`).hideHelp());
    command.on(`option:${name}`, () => {
      console.log("Remit sends no usage data and keeps no id.");
      process.exit(0);
    });
  }
  return command;
}

export function listIgnoredFlagNotices(flags: Record<string, unknown>): string[] {
  return IGNORED_FLAGS.flatMap(([flagSyntax, reason]) => {
    const option = new Option(flagSyntax);
    return flags[option.attributeName()] === undefined ? [] : [`${option.long} is ignored: ${reason}.`];
  });
}
