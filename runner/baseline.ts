import { UserError } from "../engine/errors.ts";
import { type AuditSpec, DEFAULT_SEED } from "../engine/spec.ts";
import { findPreviousRun, type RunOrigin } from "../store/baselines.ts";
import { getRunDocument } from "../store/documents.ts";
import { getRun } from "../store/runs.ts";
import type { Store } from "../store/store.ts";

/** Resolves `spec.baseline` to a run id before any billed call. A default `spec.seed` is replaced by the baseline's. */
export async function withResolvedBaseline(store: Store, spec: AuditSpec, origin: RunOrigin = {}): Promise<AuditSpec> {
  const { baseline, name } = spec;
  if (!baseline) return spec;
  const run = await (baseline === "latest" ? findPreviousRun(store, spec, origin) : getRun(store, baseline));
  // Not an error: otherwise a config with `baseline: latest` could never start its first run.
  if (!run) {
    const warning = `There is no finished run of ${name} yet, so this one is compared with nothing.`;
    return { ...spec, baseline: null, warnings: [...spec.warnings, warning] };
  }
  const baselineSummary = await getRunDocument(store, run.id, "summary");
  if (!baselineSummary) throw new UserError(`Run ${run.id} has no scorecard, so it cannot be used for --baseline.`);
  if (baselineSummary.metadata.rerun)
    throw new UserError(`Run ${run.id} repeats one finding (--only), so it cannot be used for --baseline.`);
  return { ...spec, baseline: run.id, seed: spec.seed === DEFAULT_SEED ? baselineSummary.metadata.seed : spec.seed };
}
