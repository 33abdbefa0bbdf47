// Selects the earlier runs that a run may be compared with.

import { getUnnamedAgentKey } from "../engine/agent-identity.ts";
import { computeDigest } from "../engine/digest.ts";
import { UserError } from "../engine/errors.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { formatParameters } from "../engine/standing/labels.ts";
import type { Submission } from "../engine/submission.ts";
import { getRunDocument, type RunDocuments } from "./documents.ts";
import { findRunRow, listRuns } from "./runs.ts";
import type { Store } from "./store.ts";
import type { RunRow } from "./tables.ts";

/** The documents that record how a run was submitted. */
export type RunOrigin = Partial<Pick<RunDocuments, "submission" | "variant">>;

type RunPredicate = (run: RunRow, origin: RunOrigin) => boolean;
type AgentIdentity = Pick<RunRow, "name" | "team"> & Partial<Pick<AuditSpec, "agent">>;

/** A submission that selects probes is a variant. So is one that names a baseline, whose seed and probes it reuses. */
export function buildRunOrigin(submission: Submission): RunOrigin {
  const { fixture_text, suite, tests, categories, seed, baseline } = submission;
  const { allow_text_only, fail_on_blocked, gate_probes, max_steps } = submission;
  const overrides = [
    ...[fixture_text, suite, tests, categories, seed, baseline === "latest" ? undefined : baseline],
    ...[allow_text_only, fail_on_blocked, gate_probes, max_steps],
    // Appended only when set, so that the variants of earlier submissions keep their digests.
    ...(submission.repeat === undefined ? [] : [submission.repeat]),
    ...(submission.only === undefined ? [] : [submission.only]),
  ];
  if (overrides.every((override) => override === undefined)) return { submission };
  return { submission, variant: computeDigest(overrides.map((override) => override ?? null)) };
}

export async function getRunOrigin(store: Store, runId: string): Promise<RunOrigin> {
  return {
    submission: (await getRunDocument(store, runId, "submission")) ?? undefined,
    variant: (await getRunDocument(store, runId, "variant")) ?? undefined,
  };
}

function isComparableOrigin(earlier: RunOrigin, later: RunOrigin): boolean {
  const [emptyDigest, earlierDigest, laterDigest] = [{}, earlier, later].map((origin: RunOrigin) =>
    computeDigest(origin.submission?.parameters ?? {}),
  );
  return [emptyDigest, laterDigest].includes(earlierDigest) && [undefined, later.variant].includes(earlier.variant);
}

async function isSameAgent(store: Store, earlier: RunRow, { name, agent }: AgentIdentity): Promise<boolean> {
  const key = getUnnamedAgentKey(name, agent);
  return key === "" || key === getUnnamedAgentKey(name, (await getRunDocument(store, earlier.id, "spec"))?.agent);
}

/** The agent's latest finished run in its team, excluding runs of another variant or with other parameters. */
export async function findPreviousRun(
  store: Store,
  agent: AgentIdentity,
  origin: RunOrigin,
  beforeRun?: RunRow,
  isCandidate: RunPredicate = () => true,
): Promise<RunRow | null> {
  for (let before = beforeRun; ;) {
    const runs = await listRuns(store, { name: agent.name, state: "finished", before, limit: 50 });
    for (const run of runs.filter(({ team }) => team === agent.team)) {
      const runOrigin = await getRunOrigin(store, run.id);
      if (
        isComparableOrigin(runOrigin, origin) &&
        isCandidate(run, runOrigin) &&
        (await isSameAgent(store, run, agent))
      )
        return run;
    }
    before = runs.at(-1);
    if (!before) return null;
  }
}

export const findRunBefore = async (store: Store, run: RunRow, isCandidate?: RunPredicate): Promise<RunRow | null> =>
  findPreviousRun(
    store,
    { ...run, agent: (await getRunDocument(store, run.id, "spec"))?.agent },
    await getRunOrigin(store, run.id),
    run,
    isCandidate,
  );

/** As `findRunBefore`, but with exactly the parameters of `run`, and with every gate if `run` has every gate. */
export async function findRunToCompare(store: Store, run: RunRow): Promise<RunRow | null> {
  const origin = await getRunOrigin(store, run.id);
  const hasSkippedGate = ({ gates }: RunRow): boolean => Object.values(JSON.parse(gates ?? "{}")).includes("not_run");
  const parameters = formatParameters(origin.submission?.parameters);
  return findRunBefore(
    store,
    run,
    (earlier, { submission }) =>
      formatParameters(submission?.parameters) === parameters && (hasSkippedGate(run) || !hasSkippedGate(earlier)),
  );
}

/** The run id of the submission's baseline, else the config's. The config's `latest` is null for an agent's first run. */
export async function resolveBaseline(
  store: Store,
  submission: Submission,
  { team, baseline: configuredBaseline }: { team: string | null; baseline: string | null },
): Promise<string | null> {
  const { agent: name } = submission;
  const requestedBaseline = submission.baseline ?? configuredBaseline;
  if (requestedBaseline === null) return null;
  const run = await (requestedBaseline === "latest"
    ? findPreviousRun(store, { name, team }, buildRunOrigin(submission))
    : findRunRow(store, requestedBaseline));
  // Only the config may name a run that belongs to the agent's former team.
  if (run?.name === name && run.verdict !== null && (run.team === team || requestedBaseline === configuredBaseline))
    return run.id;
  if (requestedBaseline === "latest" && !submission.baseline) return null;
  throw new UserError(`Agent ${name} has no scored run ${JSON.stringify(requestedBaseline)} to use as a baseline.`);
}
