import type { KeyObject } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { LoadedConfig } from "../../config/config.ts";
import { readEnvironment } from "../../config/environment.ts";
import { readKeyFile } from "../../config/key-files.ts";
import type { Context } from "../../config/options.ts";
import { loadReviews, resolveReviewFile } from "../../config/reviews.ts";
import { readSigningKey, resolveSigningKeyFile } from "../../config/signing-key.ts";
import type { AgentConfig } from "../../engine/config.ts";
import { computeDigest } from "../../engine/digest.ts";
import type { Secrets } from "../../engine/endpoint.ts";
import { getErrorMessage, UserError } from "../../engine/errors.ts";
import { type AgentRegistration, DEFAULT_POOL } from "../../engine/submission.ts";
import { isTraceRunName } from "../../engine/traces/trace-run.ts";
import { getKeyFileVariable } from "../../providers/resolve-endpoint.ts";
import { computeAgentDigest, listAgentEndpoints, listAgentFiles, listReferencedEndpoints } from "./agent-digest.ts";
import { listConfiguredAgents } from "./agent-registry.ts";
import { resolveSubmission } from "./resolve.ts";
import { computeTraceSourceDigest, listConfiguredTraceSources, resolveTraceSource } from "./trace-sources.ts";

/** A worker's config and keys at one time. A reload replaces the whole snapshot. */
export interface ConfigSnapshot extends Context {
  config: LoadedConfig;
  /** The pool's agents. */
  registrations: AgentRegistration[];
  agentDigests: Record<string, string>;
  /** Why an agent's runs cannot be resolved, by agent name. */
  agentErrors: Record<string, string>;
  signingKey?: KeyObject;
  /** Files and directories whose change causes a reload. */
  watchedPaths: string[];
}

/** An unreadable file keeps its key from `previousEnv`, since a rotation may replace the file in several steps. */
function readKeyFiles(paths: string[], previousEnv: Secrets): Secrets {
  return Object.fromEntries(
    paths.flatMap((path) => {
      const name = getKeyFileVariable(path);
      try {
        return [[name, readKeyFile(path)]];
      } catch {
        return previousEnv[name] ? [[name, previousEnv[name]]] : [];
      }
    }),
  );
}

/** Agents that need parameters are resolved only when a run gives the values. */
function findAgentErrors(registrations: AgentRegistration[], context: Context): Record<string, string> {
  return Object.fromEntries(
    registrations.flatMap(({ name, parameters }) => {
      try {
        if (isTraceRunName(name)) resolveTraceSource(name, context);
        else if (Object.keys(parameters).length === 0) resolveSubmission({ agent: name }, {}, context);
        return [];
      } catch (error) {
        return [[name, getErrorMessage(error)]];
      }
    }),
  );
}

/** `processContext.env` must not include `.env`, which is read again here. */
export function createConfigSnapshot(
  processContext: Context,
  loaded: LoadedConfig,
  pool: string,
  previousEnv: Secrets = {},
): ConfigSnapshot {
  const { cwd } = processContext;
  const { config, path } = loaded;
  const agentRegistrations = listConfiguredAgents(config, pool);
  const sourceRegistrations = listConfiguredTraceSources(config, pool);
  const registrations = [...agentRegistrations, ...sourceRegistrations];
  // Registering an empty list would delete the pool's agents and schedules.
  if (registrations.length === 0)
    throw new UserError(`The config has no agent in the pool ${pool}. Pass --config or --pool.`);
  const agents = agentRegistrations.map(({ name }): [string, AgentConfig] => [
    name,
    config.agents[name] as AgentConfig,
  ]);
  const sources = Object.values(config.traces).filter((source) => (source.pool ?? DEFAULT_POOL) === pool);
  const keyFiles = [
    ...agents.flatMap(([, agent]) => listAgentEndpoints(config, agent)),
    ...sources.flatMap(({ judges = [] }) => listReferencedEndpoints(config, judges)),
  ].flatMap(({ api_key_file }) => api_key_file ?? []);
  const env = { ...readEnvironment(cwd, processContext.env), ...readKeyFiles(keyFiles, previousEnv) };
  const context = { cwd, env, config: loaded };
  const reviews = loadReviews({}, context);
  const agentDigests = agents.map(([name, agent]) => [
    name,
    computeDigest([computeAgentDigest(config, agent), reviews.filter((review) => review.agent === name)]).slice(0, 16),
  ]);
  const directories = [config, ...agents.map(([, agent]) => agent)].flatMap(({ inspections }) => inspections ?? []);
  const signingKeyFile = resolveSigningKeyFile(config, context);
  const watchedPaths = [
    ...(signingKeyFile ? [signingKeyFile] : []),
    ...[path ?? [], join(cwd, ".env"), resolveReviewFile({}, context).path, keyFiles, directories].flat(),
    ...agents.flatMap(([, agent]) => listAgentFiles(config, agent)),
    // Once a source's directory exists, its files change all the time.
    ...sources.map(({ directory }) => directory).filter((directory) => !existsSync(directory)),
    ...(config.agents_directory ? [config.agents_directory] : []),
  ];
  return {
    ...{ ...context, registrations, agentErrors: findAgentErrors(registrations, context) },
    agentDigests: Object.fromEntries([
      ...agentDigests,
      ...sourceRegistrations.map(({ name }) => [name, computeTraceSourceDigest(config, name)]),
    ]),
    signingKey: readSigningKey(signingKeyFile),
    watchedPaths: [...new Set(watchedPaths)],
  };
}
