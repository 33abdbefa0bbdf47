import { mayHaveSideEffects } from "../config/agent.ts";
import { type ResolvedAudit, resolveAudit } from "../config/audit.ts";
import type { AuditOptions, Context } from "../config/options.ts";
import { readSources } from "../config/sources.ts";
import { RESUME_OPTIONS, resolveResume } from "../config/stored.ts";
import { getOwnEntry, resolveAgentSettings } from "../engine/config.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { withRerunSource } from "../runner/rerun.ts";
import { findRerunSource, type RerunRequest } from "../store/rerun-source.ts";
import type { Workspace } from "../workers/workspace.ts";

type ResolvedRerun = Omit<ResolvedAudit, "agentName">;

/** Calls the source run's endpoints. A changed system prompt is the usual fix of a bare model, so the current one is sent. */
function resolveFromSource(source: AuditSpec, options: AuditOptions, context: Context): ResolvedRerun {
  const { systemPrompt, repeat, runId: _, ...resumeOptions } = options;
  const { config } = readSources(options, context);
  const settings = resolveAgentSettings(config, getOwnEntry(config.agents, source.name));
  const system_prompt = (systemPrompt ?? settings.system_prompt ?? source.system_prompt) || null;
  const resolved = resolveResume({ ...source, rejudge: null }, resumeOptions, context);
  if (system_prompt !== source.system_prompt) resolved.notices.push("The system prompt differs from the source run's.");
  return {
    ...resolved,
    spec: { ...resolved.spec, system_prompt, ...(repeat && { repeat }) },
    needsConsent: !source.contained && mayHaveSideEffects(source.agent),
  };
}

/** Resolves `remit run --only`. If `options` describes an agent or judges, they replace the source run's. */
export async function resolveRerun(
  workspace: Workspace,
  request: RerunRequest,
  options: AuditOptions,
): Promise<ResolvedRerun> {
  const { store } = workspace;
  const hasOwnEndpoints = Object.keys(options).some(
    (name) => !RESUME_OPTIONS.has(name) && !["systemPrompt", "repeat", "runId"].includes(name),
  );
  const resolved = hasOwnEndpoints
    ? resolveAudit(options, workspace)
    : resolveFromSource((await findRerunSource(store, request)).spec, options, workspace);
  const agent = request.run === undefined ? { name: resolved.spec.name } : undefined;
  return { ...resolved, spec: await withRerunSource(store, resolved.spec, { ...request, agent }) };
}
