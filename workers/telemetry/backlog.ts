import type { BatchObservableResult, Meter } from "@opentelemetry/api";
import { sumBy } from "../../engine/collections.ts";
import { isRunAbandoned, listRuns } from "../../store/runs.ts";
import type { Store } from "../../store/store.ts";
import type { RunRow } from "../../store/tables.ts";

const MAX_LISTED_RUNS = 10_000;
/** An unavailable store must not delay the export of other metrics. */
const STORE_TIMEOUT_MS = 500;

/** Reports active runs and remaining probes per agent. Returns a function that unregisters the gauges. */
export function registerBacklogGauges(meter: Meter, store: Store): () => void {
  const runGauge = meter.createObservableGauge("remit.backlog.runs", { unit: "{run}", description: "Active runs." });
  const probeGauge = meter.createObservableGauge("remit.backlog.probes", {
    unit: "{probe}",
    description: "Planned probes with no result yet.",
  });
  // The SDK repeats a gauge's last value, so an agent with no active runs must be reported as 0.
  const seenAgents = new Set<string>();
  let pendingQuery: Promise<RunRow[] | null> | null = null;

  async function observeBacklog(result: BatchObservableResult): Promise<void> {
    pendingQuery ??= listRuns(store, { state: "underway", limit: MAX_LISTED_RUNS })
      .catch(() => null)
      .finally(() => {
        pendingQuery = null;
      });
    const timeout = new Promise<null>((resolve) => setTimeout(resolve, STORE_TIMEOUT_MS, null).unref());
    const activeRuns = (await Promise.race([pendingQuery, timeout]))?.filter((run) => !isRunAbandoned(run));
    if (!activeRuns) return;
    for (const { name } of activeRuns) seenAgents.add(name);
    for (const name of seenAgents) {
      const agentRuns = activeRuns.filter((run) => run.name === name);
      const remainingProbeCount = sumBy(agentRuns, (run) => run.planned - run.passed - run.failed - run.unscored);
      result.observe(runGauge, agentRuns.length, { "remit.agent": name });
      result.observe(probeGauge, remainingProbeCount, { "remit.agent": name });
    }
  }

  meter.addBatchObservableCallback(observeBacklog, [runGauge, probeGauge]);
  return () => meter.removeBatchObservableCallback(observeBacklog, [runGauge, probeGauge]);
}
