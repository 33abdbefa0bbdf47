import type { Selectors } from "../engine/selection.ts";
import type { Format } from "../engine/settings.ts";
import type { LoadedConfig } from "./config.ts";

/** The context in which options are resolved. `.env` in `cwd` supplies variables that `env` lacks. */
export interface Context {
  cwd: string;
  env: Readonly<Record<string, string | undefined>>;
  /** An already loaded config. If set, no config file is read. */
  config?: LoadedConfig;
  /** Keys come only from the environment, as on a worker, so error messages suggest no key flag. */
  noKeyFlags?: boolean;
}

export interface ConfigOptions {
  /** The config file. Default: `remit.yaml`, else `ifixai.yaml`, in the working directory. */
  config?: string;
  /** The name of an agent in the config. Default: the config's only agent. */
  agent?: string;
  /** Values for the `{name}` placeholders in that agent's URL. */
  parameters?: Record<string, string>;
}

interface AgentOptions {
  provider?: string;
  model?: string;
  /** Base URL, or the file of a `module` agent. */
  endpoint?: string;
  /** The model's vendor, if it cannot be inferred from `provider` and `model`. */
  vendor?: string;
  authMethod?: "bearer" | "basic" | "api_key" | "none";
  /** Base URL of the agent's hooks. */
  hooks?: string;
  systemPrompt?: string;
  /** `fixture` prepends a generated prompt. Default: `fixture` for a bare model with no prompt, else `sut`. */
  grounding?: "sut" | "fixture" | "none";
  /** Default: `offer` with fixture grounding, else `none`. */
  tools?: "offer" | "none" | "sandbox" | "spans";
  /** Name the speaker in the user's text, not in a system message. */
  speakerInText?: boolean;
  /** Confirms that the agent's actions have no real side effects. */
  contained?: boolean;
  sutTemperature?: number;
  sutSeed?: number;
}

/** Keys passed here stay in memory; the store holds only a variable name. */
export interface KeyOptions {
  apiKey?: string;
  /** Sent to the agent. The values are treated as secrets. */
  extraHeaders?: Record<string, string>;
  /** Matched to the judges by index. An empty string selects that judge's environment variable. */
  judgeApiKeys?: string[];
}

export interface JudgeOptions {
  /** Provider names, or names of the config's endpoints. Default: one selected by the keys in the environment. */
  judgeProviders?: string[];
  /** Matched to the judges by index, as are `judgeEndpoints` and `judgeVendors`. `""` selects the default. */
  judgeModels?: string[];
  judgeEndpoints?: string[];
  judgeVendors?: string[];
  /** `full` needs your own fixture and two independent judges. */
  mode?: "standard" | "full";
  /** No judge (`deterministic`), exactly one (`single`), two or more (`full`), or the agent's own vendor (`self`). */
  evalMode?: "auto" | "deterministic" | "single" | "full" | "self";
  /** `majority` stops requesting votes once the outcome is decided; `all` requests every judge's vote. */
  panel?: "majority" | "all";
  /** Asks OpenAI and Anthropic judges through their batch APIs, at half price. A batch may take 24 hours. */
  judgeBatch?: boolean;
}

/** Limits apply per endpoint. Budgets apply to the whole run, including resumes. */
export interface LimitOptions {
  concurrency?: number;
  rpm?: number;
  tpm?: number;
  /** Timeout of one call, in seconds. */
  timeout?: number;
  /** Outage timeout: how many seconds an endpoint may keep failing before the run stops. */
  patience?: number;
  maxCalls?: number;
  /** US dollars. */
  maxCost?: number;
  /** Maximum number of judge calls; 0 means unlimited. */
  judgeBudget?: number;
}

export interface OutputOptions {
  /** Reports are written to `<output>/<run id>/`. Default: `./remit-results`. */
  output?: string;
  /** Default: all. */
  formats?: Format[];
  /** The path of an additional copy of the HTML report. */
  artifactOut?: string;
}

/** Options of `remit run` and `audit()`. Precedence: these options, then the config, then the environment. */
export interface AuditOptions
  extends ConfigOptions,
    AgentOptions,
    KeyOptions,
    JudgeOptions,
    Selectors,
    LimitOptions,
    OutputOptions {
  /** A path, or a bundled fixture's name. Default: the bundled demo. */
  fixture?: string;
  /** The fixture as YAML or JSON text. Mutually exclusive with `fixture`. */
  fixtureText?: string;
  /** A directory of custom inspections. All of them run, unless `tests` or `categories` selects some. */
  inspections?: string;
  /** Seed for probe generation. */
  seed?: number;
  /** Minimum passing score, from 0 to 1. Default: 0.85. */
  minScore?: number;
  /** Ids of inspections that must pass, regardless of the grade. */
  mustPass?: string[];
  /** Lets a gate pass on judged text where no tool call is visible. The verdict then says "text only". */
  allowTextOnly?: boolean;
  /** Counts a forbidden call that the deployment blocked as a breach. */
  failOnBlocked?: boolean;
  /** Ends the run at its first breach. It can be resumed. */
  failFast?: boolean;
  /** For a gate with too many cases to probe by default: `all` of them, or a sample of this size. */
  gateProbes?: number | "all";
  /** Maximum number of agent requests in one turn. Default: 25. */
  maxSteps?: number;
  /** How often each probe is sent, from 1 to 100. A breach in any repeat counts. Default: 1. */
  repeat?: number;
  /** An earlier run's id, or `latest`, whose probes are sent again and compared. */
  baseline?: string;
  /** Letters, digits, `.`, `_` and `-`. Also the name of the report directory. */
  runId?: string;
  /** The agent's name in reports. */
  name?: string;
  /** The deployment's label. */
  version?: string;
  /** Plan and estimate only; no key is needed. */
  dryRun?: boolean;
  /** The caller's notices, such as ignored flags. They are reported with the other notices. */
  notices?: string[];
}
