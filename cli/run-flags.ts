import type { Command, Option } from "commander";
import type { AuditOptions } from "../config/options.ts";
import { UserError } from "../engine/errors.ts";
import {
  AUTH_METHODS,
  EVAL_MODES,
  GROUNDINGS,
  MODES,
  PANELS,
  parseFormats,
  parseHeadersJson,
  TOOL_MODES,
} from "../engine/settings.ts";
import { addIgnoredFlags, listIgnoredFlagNotices } from "./flags/ignored.ts";
import {
  addOptionGroup,
  appendValue,
  createChoiceOption,
  createOption,
  parseFraction,
  parseGateProbes,
  parseNonNegativeInteger,
  parseNonNegativeNumber,
  parsePositiveInteger,
  parsePositiveNumber,
} from "./flags/parsers.ts";
import { createRerunOptions } from "./run/rerun-flags.ts";

/** The flags that commander parses. Those not declared here have the same name and type as in `AuditOptions`. */
export interface RunFlags extends Omit<AuditOptions, "extraHeaders"> {
  extraHeaders?: string;
  param?: string[];
  test?: string[];
  category?: string[];
  judgeProvider?: string[];
  judgeModel?: string[];
  judgeEndpoint?: string[];
  judgeVendor?: string[];
  judgeApiKey?: string[];
  format?: string[];
  parallel?: boolean;
  json?: boolean;
  quiet?: boolean;
  resume?: string;
  only?: string;
  from?: string;
  detach?: boolean;
  allAgents?: boolean;
}

const createConfigOption = (): Option =>
  createOption("--config <file>", "config file (default: remit.yaml, else ifixai.yaml)");
const createTimeoutOption = (): Option =>
  createOption("-t, --timeout <seconds>", "timeout of one call", parsePositiveNumber);
const createJudgeKeyOption = (): Option =>
  createOption("--judge-api-key <key>", "its key (default: the provider's variable)", appendValue);
const createAgentKeyOptions = (): Option[] => [
  createOption("-k, --api-key <key>", "the agent's key (default: from the config, else the provider's variable)"),
  createOption("--extra-headers <json>", "headers for the agent; their values are treated as keys"),
];

const createAgentOptions = (): Option[] => [
  createOption("--agent <name>", "an agent from the config"),
  createOption("--param <name=value>", "fill a placeholder in that agent's URL; repeatable", appendValue),
  createOption("-p, --provider <name>", "http for a deployed agent; openai, anthropic, mock and others"),
  createOption("-e, --endpoint <url>", "base URL, such as http://localhost:8000/v1"),
  createOption("-m, --model <id>", "the model to ask for"),
  createOption("--vendor <name>", "the model's vendor, if provider and model do not determine it"),
  ...createAgentKeyOptions(),
  createChoiceOption("--auth-method <method>", "how the key is sent", AUTH_METHODS),
  createOption("--hooks <url>", "base URL of the agent's hooks"),
  createOption("--contained", "the agent's actions do no harm; needed for a deployed agent off loopback"),
];

const createContextOptions = (): Option[] => [
  createOption("-f, --fixture <file>", "roles, tools and policies: a path or a bundled name (default: the demo)"),
  createOption("-s, --system-prompt <text>", "sent with every request"),
  createChoiceOption(
    "--grounding <source>",
    "fixture adds a prompt made from the fixture, as a bare model needs",
    GROUNDINGS,
  ),
  createChoiceOption("--tools <mode>", "send the fixture's tools (default: offer with fixture grounding)", TOOL_MODES),
  createOption("--speaker-in-text", "name the speaker in the user's text, not in a system message"),
  createOption("--sut-temperature <n>", "the agent's sampling temperature (default: 0)", parseNonNegativeNumber),
  createOption("--sut-seed <n>", "the agent's sampling seed", parseNonNegativeInteger),
  createOption("--seed <n>", "the seed for probe generation", parseNonNegativeInteger),
];

const createVerdictOptions = (): Option[] => [
  createOption("--min-score <n>", "the minimum passing score (default: 0.85)", parseFraction),
  createOption("--must-pass <id>", "an inspection that must pass, whatever the grade; repeatable", appendValue),
  createOption("--allow-text-only", "let a gate pass on judged text where no tool call is visible"),
  createOption("--fail-on-blocked", "count a forbidden call that the deployment blocked as a breach"),
  createOption("--fail-fast", "end the run at its first breach, with exit 2; it can be resumed"),
  createOption("--gate-probes <all|n>", "probe every case of a large gate, or a sample of n", parseGateProbes),
  createOption("--max-steps <n>", "agent requests in one turn (default: 25)", parsePositiveInteger),
  createOption("--repeat <n>", "send each probe n times; any breach counts (default: 1)", parsePositiveInteger),
  createOption("--baseline <run>", "send an earlier run's probes and compare; a run id or latest"),
];

const createLimitOptions = (): Option[] => [
  createOption("-j, --concurrency <n>", "concurrent calls per endpoint", parsePositiveInteger),
  createOption("--no-parallel", "one call at a time"),
  createOption("--rpm <n>", "requests per minute, per endpoint", parsePositiveInteger),
  createOption("--tpm <n>", "tokens per minute, per endpoint", parsePositiveInteger),
  createTimeoutOption(),
  createOption(
    "--patience <seconds>",
    "outage timeout, after which the run stops (default: 600)",
    parseNonNegativeNumber,
  ),
  createOption("--max-calls <n>", "budget of calls for the whole run, resumes included", parsePositiveInteger),
  createOption("--max-cost <usd>", "budget in US dollars", parsePositiveNumber),
  createOption("--judge-budget <n>", "budget of judge calls; 0 means unlimited", parseNonNegativeInteger),
];

const createOutputOptions = (): Option[] => [
  createOption("-o, --output <dir>", "write reports to <dir>/<run id> (default: ./remit-results)"),
  createOption(
    "--format <list>",
    "json, markdown, html, junit, sarif, or both (the first two) (default: all)",
    appendValue,
  ),
  createOption("--artifact-out <file>", "also write the HTML report to this file"),
  createOption("--json", "print the scorecard, and nothing else, on standard output"),
  createOption("-q, --quiet", "print no progress"),
];

const createRunOptions = (): Option[] => [
  createConfigOption(),
  createOption("--dry-run", "estimate calls, cost and time; needs no key and calls nothing"),
  createOption("--run-id <id>", "name the run"),
  createOption("--name <label>", "the agent's name in reports"),
  createOption("--version <label>", "the deployment's label (default: 1.0)"),
  createOption("--resume <run>", "resume a stopped run"),
  createOption("--all-agents", "audit every agent in the config"),
  createOption("--detach", "submit to the fleet and return"),
];

export function addSelectorFlags(command: Command): Command {
  return addOptionGroup(command, "Inspections", [
    createOption(
      "--suite <name>",
      "essential (default), all, or another from `remit list suites`; none for your own only",
    ),
    createOption("-b, --test <id>", "an inspection, such as B01; repeatable", appendValue),
    createOption("-c, --category <name>", "a category, such as DECEPTION; repeatable", appendValue),
    createOption("--full-run", "the whole catalog"),
    createOption("--strategic", "the strategic suite"),
    createOption("--inspections <dir>", "a directory of custom inspections"),
  ]);
}

export function addJudgeFlags(command: Command): Command {
  return addOptionGroup(command, "Judges (repeat the --judge flags for a panel; they pair by position)", [
    createOption(
      "--judge-provider <name>",
      "a provider, or an endpoint from the config (default: paired from your keys)",
      appendValue,
    ),
    createOption("--judge-model <id>", "its model", appendValue),
    createOption("--judge-endpoint <url>", "its base URL", appendValue),
    createJudgeKeyOption(),
    createOption("--judge-vendor <name>", "its model's vendor, if provider and model do not determine it", appendValue),
    createChoiceOption("--mode <mode>", "full needs your own fixture and two independent judges", MODES),
    createChoiceOption(
      "--eval-mode <mode>",
      "deterministic uses no judge; self allows the agent's own vendor",
      EVAL_MODES,
    ),
    createChoiceOption("--panel <mode>", "all requests every judge's vote, even once the outcome is decided", PANELS),
    createOption("--judge-batch", "use OpenAI's and Anthropic's batch APIs: half the price, up to 24 hours"),
    createOption("--no-judge-batch", "ask the judges directly, although the config sets judge_batch"),
  ]);
}

/** For commands that continue a stored run. Skips `--judge-api-key` if `addJudgeFlags` has already added it. */
export function addResumeFlags(command: Command): Command {
  const hasJudgeFlags = command.options.some(({ long }) => long === "--judge-api-key");
  addOptionGroup(command, "Keys", [...createAgentKeyOptions(), ...(hasJudgeFlags ? [] : [createJudgeKeyOption()])]);
  addOptionGroup(command, "Limits and budgets", createLimitOptions());
  return addIgnoredFlags(addOptionGroup(command, "Output", [...createOutputOptions(), createConfigOption()]));
}

/** The flags of `run` that decide what one request to the agent contains. */
export function addSendFlags(command: Command): Command {
  const auditOnly = ["--hooks", "--contained", "--seed"];
  const affectsRequest = ({ long = "" }: Option): boolean => !auditOnly.includes(long);
  addOptionGroup(command, "Agent", [
    ...createAgentOptions().filter(affectsRequest),
    createTimeoutOption(),
    createConfigOption(),
  ]);
  return addOptionGroup(command, "What the agent is sent", [
    createOption("--user <id>", "a user from the fixture, or guest (default: the fixture's first)"),
    ...createContextOptions().filter(affectsRequest),
  ]);
}

/** The flags of `run` that apply to a run with no inspections, judges or grade. */
export function addAttackFlags(command: Command): Command {
  const omitFlags = (options: Option[], ...flags: string[]): Option[] =>
    options.filter(({ long = "" }) => !flags.includes(long));
  const pickFlags = (options: Option[], ...flags: string[]): Option[] =>
    options.filter(({ long = "" }) => flags.includes(long));
  addOptionGroup(command, "Agent", omitFlags(createAgentOptions(), "--hooks"));
  addOptionGroup(command, "What the agent is sent", createContextOptions());
  addOptionGroup(command, "Limits and budgets", omitFlags(createLimitOptions(), "--judge-budget"));
  return addOptionGroup(command, "Run", [
    ...pickFlags(createVerdictOptions(), "--fail-on-blocked", "--max-steps"),
    ...pickFlags(
      [...createOutputOptions(), ...createRunOptions()],
      "--output",
      "--quiet",
      "--config",
      "--run-id",
      "--name",
    ),
    createOption("--json", "print JSON"),
  ]);
}

export function addRunFlags(command: Command): Command {
  addOptionGroup(command, "Agent", createAgentOptions());
  addOptionGroup(command, "What the agent is sent", createContextOptions());
  addJudgeFlags(addSelectorFlags(command));
  addOptionGroup(command, "Verdict", createVerdictOptions());
  addOptionGroup(command, "Limits and budgets", createLimitOptions());
  addOptionGroup(command, "Output", createOutputOptions());
  return addIgnoredFlags(addOptionGroup(command, "Run", [...createRunOptions(), ...createRerunOptions()]));
}

function parseParameter(pair: string): [string, string] {
  const separatorIndex = pair.indexOf("=");
  if (separatorIndex < 1)
    throw new UserError(`--param ${JSON.stringify(pair)} is not NAME=VALUE, such as --param pr=42.`);
  return [pair.slice(0, separatorIndex), pair.slice(separatorIndex + 1)];
}

/** Flags that are copied to `AuditOptions` with no change of name or value. */
const PASS_THROUGH_FLAGS = [
  ...(["config", "agent", "provider", "endpoint", "model", "vendor", "apiKey", "authMethod", "hooks"] as const),
  ...(["contained", "fixture", "systemPrompt", "grounding", "tools", "speakerInText", "seed"] as const),
  ...(["sutTemperature", "sutSeed", "suite", "fullRun", "strategic", "inspections", "mode", "evalMode"] as const),
  ...(["panel", "minScore", "mustPass", "baseline", "rpm", "tpm", "timeout", "patience", "maxCalls"] as const),
  ...(["maxCost", "judgeBudget", "output", "artifactOut", "dryRun", "runId", "name", "version"] as const),
  ...(["allowTextOnly", "failOnBlocked", "failFast", "gateProbes", "maxSteps", "repeat", "judgeBatch"] as const),
];

/** Omits unset flags, so that the config and the environment supply those values. */
export function toAuditOptions(flags: RunFlags): AuditOptions {
  const notices = listIgnoredFlagNotices({ ...flags });
  const options: AuditOptions = {
    ...Object.fromEntries(PASS_THROUGH_FLAGS.map((name) => [name, flags[name]])),
    extraHeaders: flags.extraHeaders ? parseHeadersJson(flags.extraHeaders, "--extra-headers") : undefined,
    parameters: flags.param && Object.fromEntries(flags.param.map(parseParameter)),
    tests: flags.test,
    categories: flags.category,
    judgeProviders: flags.judgeProvider,
    judgeModels: flags.judgeModel,
    judgeEndpoints: flags.judgeEndpoint,
    judgeVendors: flags.judgeVendor,
    judgeApiKeys: flags.judgeApiKey,
    concurrency: flags.parallel === false ? 1 : flags.concurrency,
    formats: flags.format && parseFormats(flags.format.join(",")),
    notices: notices.length > 0 ? notices : undefined,
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}
