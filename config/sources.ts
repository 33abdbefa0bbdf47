import { resolve } from "node:path";
import * as z from "zod";
import { type Config, gateSettingsSchema } from "../engine/config.ts";
import type { Secrets } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import type { Outputs } from "../engine/settings.ts";
import * as choices from "../engine/settings.ts";
import { loadConfig } from "./config.ts";
import { readEnvironment } from "./environment.ts";
import type { AuditOptions, Context } from "./options.ts";
import { resolveSigningKeyFile } from "./signing-key.ts";
import { extractUrlSecrets } from "./url-secrets.ts";

/** The inputs of audit resolution, and the secrets and notices that it accumulates. */
export interface ConfigSources extends Pick<Context, "noKeyFlags"> {
  options: AuditOptions;
  config: Config;
  cwd: string;
  env: Secrets;
  /** Keys passed as option values or in the query of a URL, by generated variable name. */
  inlineSecrets: Record<string, string>;
  notices: string[];
}

const positiveInteger = z.int().positive();
const nonNegativeInteger = z.int().nonnegative();
const stringList = z.array(z.string());

/** The CLI has already validated these options, but a library caller may be untyped. */
const optionsSchema = z
  .object({
    ...{ concurrency: positiveInteger, rpm: positiveInteger, tpm: positiveInteger, maxCalls: positiveInteger },
    ...{ judgeBudget: nonNegativeInteger, seed: nonNegativeInteger, sutSeed: nonNegativeInteger },
    ...{ timeout: z.number().positive(), maxCost: z.number().positive(), patience: z.number().nonnegative() },
    ...{ tests: stringList, categories: stringList, mustPass: stringList, contained: z.boolean() },
    ...{
      judgeProviders: stringList,
      judgeModels: stringList,
      judgeEndpoints: stringList,
      judgeVendors: stringList,
      judgeApiKeys: stringList,
    },
    ...{ allowTextOnly: z.boolean(), failOnBlocked: z.boolean(), failFast: z.boolean(), maxSteps: positiveInteger },
    judgeBatch: z.boolean(),
    repeat: gateSettingsSchema.shape.repeat,
    gateProbes: gateSettingsSchema.shape.gate_probes,
    minScore: z.number().min(0).max(1),
    sutTemperature: z.number().nonnegative(),
    parameters: z.record(z.string(), z.string()),
    authMethod: z.enum(choices.AUTH_METHODS),
    grounding: z.enum(choices.GROUNDINGS),
    tools: z.enum(choices.TOOL_MODES),
    mode: z.enum(choices.MODES),
    evalMode: z.enum(choices.EVAL_MODES),
    panel: z.enum(choices.PANELS),
    formats: z.array(z.enum(choices.FORMATS)),
  })
  .partial();

const IGNORED_VARIABLE = /^IFIXAI_(B\d\d_SEED|HOLDOUT_SEED|RUN_NONCE|DEBUG|VERBOSE|SCAFFOLD_HOME|ENGINE_SPEC)$/;

export function readSources(options: AuditOptions, context: Context): ConfigSources {
  const issues = optionsSchema.safeParse(options).error?.issues;
  if (issues) throw new UserError(issues.map(({ path, message }) => `Option ${path.join(".")}: ${message}`).join("\n"));
  // An empty value, as from an unset shell variable, must not select the default URL or the demo fixture.
  for (const name of ["endpoint", "fixture"] as const)
    if (options[name]?.trim() === "") throw new UserError(`--${name} is empty. Pass a value, or omit it.`);
  if (options.runId !== undefined) validateRunId(options.runId);

  const env = readEnvironment(context.cwd, context.env);
  const { config, warnings } = context.config ?? loadConfig(context.cwd, options.config);
  const ignoredVariables = Object.keys(env).filter((name) => IGNORED_VARIABLE.test(name) && env[name]);
  const notices = [
    ...(options.notices ?? []),
    ...warnings,
    ...(config.governance ? ["The config's governance is ignored: declare it in the fixture, or give hooks."] : []),
    ...ignoredVariables.map(
      (name) => `${name} is ignored${name.endsWith("SEED") ? ": one --seed varies every probe" : ""}.`,
    ),
  ];
  return { ...extractUrlSecrets(options, config), cwd: context.cwd, env, notices, noKeyFlags: context.noKeyFlags };
}

/** A run id must be a valid directory name on every operating system. */
export function validateRunId(id: string): void {
  if (!/^[A-Za-z0-9]([\w.-]{0,62}[\w-])?$/.test(id))
    throw new UserError(
      `Invalid run id ${JSON.stringify(id)}. A run id is up to 64 letters, digits, ., _ and -, and starts with a letter or digit.`,
    );
  if (/^(latest$|(con|prn|aux|nul|com\d|lpt\d)(\.|$))/i.test(id))
    throw new UserError(`The name ${id} is reserved. Choose another run id.`);
}

/** Parses one of iFixAi's numeric environment variables. */
export function readNumberVariable(
  env: Secrets,
  name: string,
  kind: "count" | "whole" | "decimal",
): number | undefined {
  const text = env[name]?.trim();
  if (!text) return undefined;
  const [schema, expected] = {
    count: [positiveInteger, "a whole number, 1 or more"] as const,
    whole: [nonNegativeInteger, "a whole number, 0 or more"] as const,
    decimal: [z.number().nonnegative(), "a number, 0 or more"] as const,
  }[kind];
  if (!schema.safeParse(Number(text)).success)
    throw new UserError(`${name} must be ${expected}, got ${JSON.stringify(text)}.`);
  return Number(text);
}

export function resolveOutputs({ options, config, cwd, env }: ConfigSources): Outputs {
  return {
    outputDirectory: resolve(cwd, options.output || config.output || "remit-results"),
    formats: options.formats ?? choices.parseFormats(config.format ?? "all"),
    artifactOut: options.artifactOut ? resolve(cwd, options.artifactOut) : null,
    signingKeyFile: resolveSigningKeyFile(config, { cwd, env }),
  };
}

/** Spreading the result cannot overwrite a property with undefined. */
export function omitUndefined<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}
