import pLimit from "p-limit";
import type { Usage } from "../engine/scorecard.ts";
import type { Budget } from "../engine/spec.ts";
import type { UsageTracker } from "../store/run-writer.ts";
import type { Store } from "../store/store.ts";
import { applyCharges, type Charge, chargeWithoutRun, omitUnusedCache } from "../store/usage.ts";

/** Tracks the usage of calls that belong to no stored run. Only the endpoints' monthly costs reach the store. */
export function createUsageTracker(store: Store, budget: Budget): UsageTracker {
  let usage: Usage[] = [];
  // Each charge is checked against all earlier ones.
  const runExclusively = pLimit(1);

  /** Returns the reason if the charge exceeds a budget, and is therefore not added. */
  const addCharge = (charge: Charge, enforcesBudget: boolean): Promise<string | null> =>
    runExclusively(async () => {
      const denialReason = await chargeWithoutRun(store, charge, enforcesBudget ? { usage, budget } : undefined);
      if (!denialReason) usage = applyCharges(usage, [charge]);
      return denialReason;
    });

  return {
    async reserve(_lease, charge) {
      const reason = await addCharge(charge, true);
      return reason ? { kind: "budget", reason } : null;
    },
    async settle(charge, entry) {
      if (charge) await addCharge(charge, false);
      return entry?.reply;
    },
    usage: async () => usage.map(omitUnusedCache),
  };
}
