import { isTraceRunName } from "../../engine/traces/trace-run.ts";
import { logCommand } from "../../store/access-log.ts";
import { getRunDocument } from "../../store/documents.ts";
import { findProbeEvidence, listProbeResults } from "../../store/evidence.ts";
import { listRegisteredAgents, listRunsById } from "../../store/fleet.ts";
import { getRun, listRuns } from "../../store/runs.ts";
import type { Workspace } from "../../workers/workspace.ts";
import { getDeploymentMode } from "../deployment-mode.ts";
import { cancelRun } from "../fleet/cancel.ts";
import { withAccessLog } from "../logged-control.ts";
import { POLL_INTERVAL_MS } from "../progress.ts";
import { compareWithBaseline, loadRunWithReviews } from "../results/stored.ts";
import { listAgentNames, loadStandings } from "../standing/standings.ts";
import type { RunBackend } from "./backend.ts";
import { loadRunStatus, loadRunStatuses, loadWorkerList } from "./status.ts";

function createStoreBackend(workspace: Workspace): RunBackend {
  const { store, ...context } = workspace;
  return {
    ...context,
    workspace,
    isShared: getDeploymentMode(store) === "fleet",
    pollIntervalMs: POLL_INTERVAL_MS,
    getRun: async (runId) => loadRunStatus(store, await getRun(store, runId)),
    getRuns: async (runIds) => loadRunStatuses(store, await listRunsById(store, runIds)),
    listRuns: async ({ agent, ...filter }) => loadRunStatuses(store, await listRuns(store, { name: agent, ...filter })),
    async listStandings() {
      const registeredNames = (await listRegisteredAgents(store)).flatMap(({ name }) =>
        isTraceRunName(name) ? [] : name,
      );
      const names = new Set([...registeredNames, ...(await listAgentNames(store, null))]);
      return [...(await loadStandings(store, [...names].sort(), null))].map(([name, { standing }]) => ({
        name,
        standing,
      }));
    },
    listWorkers: () => loadWorkerList(store),
    cancelRun: (runId) => cancelRun(store, runId),
    openControl: async (options) =>
      withAccessLog(await (await import("../control.ts")).openControl(workspace, options), store),
    async loadRun(runId, reviews, traceRunId) {
      const results = await loadRunWithReviews(store, runId, reviews, traceRunId);
      return {
        results,
        storedManifestDigest: (await getRunDocument(store, runId, "manifest"))?.manifest_digest ?? null,
        compareWithBaseline: () => compareWithBaseline(store, results.summary),
      };
    },
    listProbeResults: async (runId) => (await listProbeResults(store, runId)).probeResults,
    findProbeEvidence: (runId, probeId) => findProbeEvidence(store, runId, probeId),
    logCommand: async (action, operation, runId, detail) =>
      logCommand(store, { action, operation, run: await getRun(store, runId), detail }),
  };
}

export const toBackend = (source: Workspace | RunBackend): RunBackend =>
  "store" in source ? createStoreBackend(source) : source;
