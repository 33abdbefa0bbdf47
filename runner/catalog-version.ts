import { computeDigest } from "../engine/digest.ts";
import type { Plan } from "../engine/plan/plan.ts";
import { isPlanOlderThan } from "../engine/plan/plan-version.ts";
import { loadCatalog } from "../inspections/catalog.ts";
import { getRemitVersion } from "../platform/package-files.ts";
import type { DeploymentMode } from "./dependencies.ts";

export const CATALOG_MISMATCH_REASON =
  "The run was planned with another catalog or Remit version. Resume it with that one, or start a new run.";

let catalogDigest: string | undefined;

/** Remit's version covers the code that belongs to the catalog: hook cases, run gates and checks. */
export function getCatalogDigest(): string {
  catalogDigest ??= computeDigest([getRemitVersion(), loadCatalog()]);
  return catalogDigest;
}

export const hasCurrentCatalog = (plan: Plan): boolean => plan.digests.catalog === getCatalogDigest();

/**
 * A stored run is finished after an upgrade: its probes and rubrics are stored, and the scorecard has a warning. A fleet
 * worker with another catalog that is not newer than the plan is stale, and must not grade it.
 */
export const isPlanCompatible = (plan: Plan, mode: DeploymentMode): boolean =>
  mode === "embedded" || hasCurrentCatalog(plan) || isPlanOlderThan(plan, getRemitVersion());
