import * as z from "zod";
import { readEnvironment } from "../../config/environment.ts";
import type { Context } from "../../config/options.ts";
import type { ServiceSettings } from "../../config/service-settings.ts";
import { validateRunId } from "../../config/sources.ts";
import { UserError } from "../../engine/errors.ts";
import { type Evidence, evidenceSchema } from "../../engine/evidence.ts";
import type { Manifest } from "../../engine/manifest.ts";
import type { Results } from "../../engine/scorecard.ts";
import { standingSchema } from "../../engine/standing/standing.ts";
import { createServiceControl } from "../control-service.ts";
import type { RunBackend } from "./backend.ts";
import { probeResultListSchema, runResultsSchema } from "./run-results.ts";
import { createServiceClient, type ServiceClient, ServiceError } from "./service-http.ts";
import { type RunStatusWithUsage, runStatusSchema, runStatusWithUsageSchema, workerListSchema } from "./status.ts";

const POLL_INTERVAL_MS = 1000;
const MAX_LISTED_RUNS = 1000;
const EVIDENCE_PAGE_SIZE = 200;
/** Bounds the resumes of a run that itself crashes the service. */
const MAX_AUTOMATIC_RESUMES = 5;

const statusListSchema = z.object({ items: z.array(runStatusSchema) });
const standingPageSchema = z.object({
  items: z.array(z.object({ name: z.string(), standing: standingSchema })),
  next_cursor: z.string().nullable(),
});
const evidencePageSchema = z.object({ items: z.array(evidenceSchema), next_cursor: z.string().nullable() });

function ignoreNotFound(error: unknown): null {
  if (error instanceof ServiceError && error.status === 404) return null;
  throw error;
}

/** Downloads each inspection's evidence once, since every report format reads it. */
function createEvidenceReader({ request }: ServiceClient, runId: string): Results["evidence"] {
  const downloads = new Map<string, Promise<Evidence[]>>();
  async function downloadEvidence(testId: string): Promise<Evidence[]> {
    const evidence: Evidence[] = [];
    let cursor: string | null = null;
    do {
      const query: Record<string, string | number | null> = { test_id: testId, limit: EVIDENCE_PAGE_SIZE, cursor };
      const page = await request(["runs", runId, "evidence"], evidencePageSchema, { query });
      evidence.push(...page.items);
      cursor = page.next_cursor;
    } while (cursor);
    return evidence;
  }
  return async function* (testId) {
    yield* await downloads.getOrInsertComputed(testId, downloadEvidence);
  };
}

export function createServiceBackend(settings: ServiceSettings, context: Context): RunBackend {
  const client = createServiceClient(settings);
  const { request } = client;
  /** For each run that this process started or resumed, its number of automatic resumes. */
  const resumeCounts = new Map<string, number>();
  const control = createServiceControl(client, (runId) => resumeCounts.getOrInsert(runId, 0));

  /** A service on SQLite executes its runs, so its restart interrupts them. This resumes those in `resumeCounts`. */
  async function getRun(runId: string): Promise<RunStatusWithUsage> {
    const run = await request(["runs", runId, "status"], runStatusWithUsageSchema);
    // The id names the report directory.
    validateRunId(run.id);
    const resumeCount = resumeCounts.get(runId) ?? MAX_AUTOMATIC_RESUMES;
    if (!run.is_interrupted || resumeCount >= MAX_AUTOMATIC_RESUMES) return run;
    resumeCounts.set(runId, resumeCount + 1);
    client.warn(`a restart of the service interrupted run ${runId}. Resuming it.`);
    await control.resume(runId);
    return getRun(runId);
  }

  const listRuns: RunBackend["listRuns"] = async (filter) =>
    (await request(["status", "runs"], statusListSchema, { query: { ...filter } })).items;

  return {
    ...context,
    env: readEnvironment(context.cwd, context.env),
    workspace: null,
    isShared: true,
    pollIntervalMs: POLL_INTERVAL_MS,
    getRun,
    listRuns,
    async getRuns(runIds) {
      // One request covers the active runs, so polling many runs stays within the token's rate limit.
      const activeRuns = runIds.length > 1 ? await listRuns({ state: "underway", limit: MAX_LISTED_RUNS }) : [];
      const runs = [];
      for (const runId of runIds) {
        const activeRun = activeRuns.find(({ id, is_interrupted }) => id === runId && !is_interrupted);
        runs.push(activeRun ?? (await getRun(runId).catch(ignoreNotFound)));
      }
      return runs.filter((run) => run !== null);
    },
    async listStandings() {
      const agents = [];
      let cursor: string | null = null;
      do {
        const query: Record<string, string | number | null> = { limit: 1000, trend: 1, cursor };
        const page = await request(["agents"], standingPageSchema, { query });
        agents.push(...page.items);
        cursor = page.next_cursor;
      } while (cursor);
      return agents;
    },
    listWorkers: () => request(["status", "workers"], workerListSchema),
    cancelRun: control.cancel,
    openControl: async () => control,
    async loadRun(runId, reviews, traceRunId) {
      const response = await request(["runs", runId, "results"], runResultsSchema, {
        body: { reviews, trace_run: traceRunId },
      });
      const { summary, manifest, envelope, fixture_lines: fixtureLines, baseline, comparison } = response;
      if (summary.run_id !== runId)
        throw new UserError(`Asked for run ${runId}, the service sent run ${JSON.stringify(summary.run_id)}.`);
      validateRunId(runId);
      const evidence = createEvidenceReader(client, runId);
      return {
        results: {
          summary,
          manifest: manifest as unknown as Manifest,
          envelope,
          fixtureLines,
          evidence,
          traces: response.traces,
        },
        storedManifestDigest: response.stored_manifest_digest,
        compareWithBaseline: async () => ({ baseline, comparison }),
      };
    },
    listProbeResults: async (runId) => (await request(["runs", runId, "probe-results"], probeResultListSchema)).items,
    findProbeEvidence: (runId, probeId) =>
      request(["runs", runId, "evidence", probeId], evidenceSchema).catch(ignoreNotFound),
    // The service logs each request, with the token's identity.
    logCommand: async () => {},
  };
}
