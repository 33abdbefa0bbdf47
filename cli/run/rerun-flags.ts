import { Option } from "commander";

/** The flags that choose probes or change a verdict. With `--only`, the source run decides these. */
const CONFLICTING_FLAGS = [
  ...["suite", "test", "category", "fullRun", "strategic", "inspections", "fixture", "seed", "tools", "baseline"],
  ...["mustPass", "minScore", "allowTextOnly", "gateProbes", "failFast", "dryRun", "resume", "allAgents"],
];

export const createRerunOptions = (): Option[] => [
  new Option("--only <finding>", "send only a finding's failed probes again; exits 0 once it is fixed").conflicts(
    CONFLICTING_FLAGS,
  ),
  new Option("--from <run>", "with --only, the run that has the finding (default: the latest that has it)"),
];
