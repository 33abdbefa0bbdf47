import { applyEndpointOverrides, getObservedValues } from "../calls/endpoint-overrides.ts";
import { buildManifest } from "../engine/manifest.ts";
import type { Plan } from "../engine/plan/plan.ts";
import { buildSummary } from "../engine/score/summary.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { runGates } from "../inspections/run-gates.ts";
import { getRemitVersion } from "../platform/package-files.ts";
import { usesSandbox } from "../sandbox/recording-client.ts";
import { reviewSandbox } from "../sandbox/review.ts";
import { findRunBefore } from "../store/baselines.ts";
import { getRunDocument } from "../store/documents.ts";
import { listProbeResults } from "../store/evidence.ts";
import { type EndpointObservation, listObservations } from "../store/responses.ts";
import { getActiveReviews, listStoredReviews } from "../store/reviews.ts";
import { endRun, findRunRow, listUsage, type RunRef, stopRun } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { RunRow } from "../store/tables.ts";
import { aggregateAttackRun } from "./attack/aggregate.ts";
import { CATALOG_MISMATCH_REASON, hasCurrentCatalog, isPlanCompatible } from "./catalog-version.ts";
import { getCheckOptions } from "./check-options.ts";
import type { RunnerDependencies } from "./dependencies.ts";
import { listJudgeBatchWarnings } from "./judge-batch/warnings.ts";
import { signLiveRun } from "./sign-run.ts";

const VERSION_CHANGE_WARNING =
  "Another version of Remit planned this run. Its probes and rubrics were kept, and this one scored them.";

/** The ids of the findings of the baseline, else of the previous run. */
async function listKnownFindings(store: Store, run: RunRow, { baseline, rerun }: AuditSpec): Promise<string[]> {
  const previousRunId = rerun?.run ?? baseline ?? (await findRunBefore(store, run))?.id;
  const summary = previousRunId ? await getRunDocument(store, previousRunId, "summary") : null;
  return summary?.findings.map(({ id }) => id) ?? [];
}

const listOverrideWarnings = (observations: EndpointObservation[]): string[] =>
  observations.flatMap(({ endpoint, kind, value }) => {
    if (kind === "unsupported") return `Endpoint ${endpoint} rejects ${value}, so it was left out.`;
    return kind === "model_missing" ? `Judge ${endpoint} no longer has ${value}, so a fallback model answered.` : [];
  });

/** Without the agent's calls, a gate would be graded on text alone. */
function describeUnmatchedCallsPath(
  { agent }: AuditSpec,
  plan: Plan,
  observations: EndpointObservation[],
): string | null {
  const [responseKeys] = getObservedValues(observations, agent, "response_keys");
  const hasMatched = getObservedValues(observations, agent, "calls_path").length > 0;
  if (!responseKeys || hasMatched || plan.tests.every(({ gate }) => gate === null)) return null;
  const path = JSON.stringify(agent.reported_calls?.path);
  return `reported_calls.path ${path} matched no response of endpoint ${agent.name}, whose keys are: ${responseKeys}. Correct the path, and start a new run.`;
}

/** Scores what is in the store, and ends the attempt. It needs no key and calls nothing. */
export async function aggregateRun(
  { store, mode, signingKey }: Pick<RunnerDependencies, "store" | "mode" | "signingKey">,
  ref: RunRef,
): Promise<void> {
  const { runId } = ref;
  const run = await findRunRow(store, runId);
  if (run?.epoch !== ref.epoch) return;
  const storedSpec = await getRunDocument(store, runId, "spec");
  const plan = await getRunDocument(store, runId, "plan");
  if (!storedSpec || !plan) return endRun(store, ref, "stopped");
  if (!isPlanCompatible(plan, mode)) {
    await stopRun(store, ref, { cause: "refused", reason: CATALOG_MISMATCH_REASON });
    return endRun(store, ref, "stopped");
  }

  const sandboxWarnings = usesSandbox(storedSpec)
    ? await reviewSandbox(store, runId, storedSpec, getCheckOptions(storedSpec, plan))
    : [];
  const observations = await listObservations(store, runId);
  const spec = {
    ...storedSpec,
    agent: applyEndpointOverrides(storedSpec.agent, observations),
    warnings: [
      ...storedSpec.warnings,
      ...listOverrideWarnings(observations),
      ...sandboxWarnings,
      ...(await listJudgeBatchWarnings(store, runId, storedSpec)),
      ...(hasCurrentCatalog(plan) ? [] : [VERSION_CHANGE_WARNING]),
    ],
  };
  if (plan.attack) return aggregateAttackRun(store, run, { spec, plan, attack: plan.attack });
  const { probeResults, digests } = await listProbeResults(store, runId);
  const hasPendingProbes = run.passed + run.failed + run.unscored < run.planned;
  const summary = buildSummary({
    ...{ runId, spec, plan, probeResults, runGates },
    usage: await listUsage(store, runId),
    stopped: hasPendingProbes
      ? (run.stop_reason ?? "The run was stopped.")
      : describeUnmatchedCallsPath(spec, plan, observations),
    date: new Date(run.created_at).toISOString(),
    version: getRemitVersion(),
    knownFindings: await listKnownFindings(store, run, spec),
    reviews: [...(spec.reviews ?? []), ...getActiveReviews(await listStoredReviews(store, run))],
  });
  const observedVersions = [spec.agent, ...spec.judges].map((endpoint) => [
    endpoint.name,
    {
      models: getObservedValues(observations, endpoint, "model"),
      build: getObservedValues(observations, endpoint, "build")[0] ?? null,
    },
  ]);
  const manifest = buildManifest({
    runId,
    spec,
    plan,
    summary,
    evidence: digests,
    answered: Object.fromEntries(observedVersions),
  });
  const envelope = signingKey && (await signLiveRun(store, run, { summary, manifest }, signingKey));
  await endRun(store, ref, summary.partial ? "stopped" : "finished", { summary, manifest, envelope });
}
