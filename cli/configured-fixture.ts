import { getProcessContext } from "../client/runs.ts";
import { findConfiguredAgent } from "../config/agent.ts";
import { resolveFixture } from "../config/audit.ts";
import { readSources } from "../config/sources.ts";
import { resolveAgentSettings } from "../engine/config.ts";
import { UserError } from "../engine/errors.ts";
import type { Fixture } from "../engine/fixture/model.ts";

export interface FixtureFlags {
  fixture?: string;
  agent?: string;
  config?: string;
}

/** `purpose` completes "to select the …" in the error for a missing fixture. */
export function loadConfiguredFixture(flags: FixtureFlags, purpose: string): Fixture {
  const sources = readSources(flags, getProcessContext());
  const settings = resolveAgentSettings(sources.config, findConfiguredAgent(sources)?.[1]);
  if (!flags.fixture && !settings.fixture) throw new UserError(`Pass --fixture or --agent to select the ${purpose}.`);
  return resolveFixture(settings, sources).fixture;
}
