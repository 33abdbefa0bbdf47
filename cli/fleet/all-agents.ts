import type { RunBackend } from "../../client/backend/backend.ts";
import { withBackend } from "../../client/backend/open.ts";
import { getNoWorkerReason } from "../../client/backend/status.ts";
import { type BatchEntry, isEntryActive, runBatch } from "../../client/fleet/batch.ts";
import { getProcessContext } from "../../client/runs.ts";
import { writeRunReports } from "../../client/write-reports.ts";
import { loadConfig } from "../../config/config.ts";
import { countMatching, sumBy } from "../../engine/collections.ts";
import { UserError } from "../../engine/errors.ts";
import type { Outputs } from "../../engine/settings.ts";
import { formatQualified } from "../../engine/standing/labels.ts";
import { isOverridden, type Standing } from "../../engine/standing/standing.ts";
import type { AgentSummary, Submission } from "../../engine/submission.ts";
import { formatCount } from "../../engine/text.ts";
import type { RunRow } from "../../store/tables.ts";
import { listConfiguredAgents, toAgentSummary } from "../../workers/fleet/agent-registry.ts";
import { formatTable, printLines, printToStderr } from "../print.ts";
import { runWithProgress } from "../run/run-with-progress.ts";
import type { RunFlags } from "../run-flags.ts";
import { buildSubmission, rejectUnsupportedFlags, resolveOutputsFromFlags } from "./flags.ts";
import { formatStanding, formatStandingReasons } from "./standings.ts";
import { rejectDetachWithoutFleet, withControl } from "./submit.ts";

/** Each embedded run starts its own Temporal server. */
const MAX_CONCURRENT_EMBEDDED_RUNS = 4;
const PROGRESS_INTERVAL_MS = 5000;

interface AgentRunSummary extends Pick<RunRow, "verdict" | "grade" | "score"> {
  agent: string;
  run_id: string | null;
  state: RunRow["state"] | "not_started";
  qualifiers: string[];
  failed_gates: string[];
  /** It also reflects the agent's other runs, so it can be `fail` after a run that passed. */
  standing: Standing | null;
  reason: string | null;
  reports: string | null;
  /** The exit code of the equivalent `remit run`; null while the run is active. */
  exit_code: number | null;
}

function buildSubmissions(agents: AgentSummary[], flags: RunFlags): Submission[] {
  const parameterized = agents.filter(({ parameters }) => parameters);
  for (const { name } of parameterized) printToStderr(`note: ${name} is skipped, since its URL needs a --param.`);
  const names = agents.filter((agent) => !parameterized.includes(agent)).map(({ name }) => name);
  if (names.length === 0)
    throw new UserError(
      "There is no agent to audit. Name some under `agents` in the config; on a fleet, start `remit worker`.",
    );
  return names.map((name) => buildSubmission({ ...flags, runId: flags.runId && `${flags.runId}-${name}` }, name));
}

async function summarizeAgentRun(
  backend: RunBackend,
  entry: BatchEntry,
  outputs: Outputs,
): Promise<Omit<AgentRunSummary, "standing">> {
  const [run] = entry.run ? await backend.getRuns([entry.run.id]) : [];
  const { verdict = null, grade = null, score = null, stop_reason = entry.submitError } = run ?? {};
  const reportedRun = run && verdict !== null ? await writeRunReports(backend, run.id, outputs) : null;
  const gates = Object.entries(reportedRun?.results.summary.mandatory_minimums.per_test ?? {});
  const regression =
    reportedRun?.comparison?.verdict === "regressed" ? `It regressed since run ${reportedRun.baseline}.` : null;
  return {
    ...{ agent: entry.submission.agent, run_id: run?.id ?? null, state: run?.state ?? "not_started" },
    ...{ verdict, grade, score, failed_gates: gates.flatMap(([id, status]) => (status === "fail" ? id : [])) },
    qualifiers: run?.qualifiers ?? [],
    reason: stop_reason ?? regression ?? (run ? getNoWorkerReason(run) : null),
    reports: reportedRun?.reportDirectory ?? null,
    exit_code: reportedRun ? reportedRun.exitCode : isEntryActive({ ...entry, run: run ?? null }) ? null : 1,
  };
}

function printSummary(summaries: AgentRunSummary[], json = false): void {
  const countByExitCode = (code: number | null): number =>
    countMatching(summaries, ({ exit_code }) => exit_code === code);
  const counts = {
    passed: countByExitCode(0),
    failed: countByExitCode(2),
    incomplete: countByExitCode(1),
    going: countByExitCode(null),
  };
  process.exitCode ??= counts.incomplete > 0 ? 1 : counts.failed > 0 ? 2 : 0;
  if (json) return void console.log(JSON.stringify({ ...counts, runs: summaries }, null, 2));
  const rows = summaries.map((summary) => [
    ...[
      summary.agent,
      summary.run_id ?? "",
      formatQualified(summary.verdict ?? summary.state.replace("_", " "), summary.qualifiers),
    ],
    ...[summary.score === null ? "" : `${summary.grade} ${summary.score.toFixed(2)}`, summary.failed_gates.join(" ")],
    summary.standing ? formatStanding(summary.standing) : "",
  ]);
  const totals = Object.entries(counts).flatMap(([name, count]) => (count > 0 ? `${count} ${name}` : []));
  printLines(
    formatTable([["agent", "run", "verdict", "grade", "failed gates", "standing"], ...rows]),
    ...summaries.flatMap(({ agent, reason }) => (reason ? `\n${agent}: ${reason}` : [])),
    ...summaries.flatMap(({ agent, run_id, standing }) =>
      standing && isOverridden({ ...standing, run_id })
        ? `\n${agent} fails by another run: ${formatStandingReasons(standing)}`
        : [],
    ),
    `\n${formatCount(summaries.length, "agent")}: ${totals.join(", ")}.`,
  );
}

function printProgress(entries: BatchEntry[]): void {
  const runs = entries.flatMap(({ run }) => run ?? []);
  const endedCount = countMatching(entries, (entry) => entry.submitError || (entry.run && !isEntryActive(entry)));
  const completedCount = sumBy(runs, ({ passed, failed, unscored }) => passed + failed + unscored);
  const waitReasons = new Set(runs.map(getNoWorkerReason));
  const parts = [
    `${endedCount}/${entries.length} agents`,
    `${completedCount}/${sumBy(runs, ({ planned }) => planned)} probes`,
    ...waitReasons,
  ];
  printToStderr(parts.filter(Boolean).join(", "));
}

export async function runAllAgents(flags: RunFlags): Promise<void> {
  rejectUnsupportedFlags(flags, "all");
  if (flags.dryRun) {
    const config = loadConfig(process.cwd(), flags.config);
    return (await import("./monthly-projection.ts")).printMonthlyProjection(
      buildSubmissions(listConfiguredAgents(config.config).map(toAgentSummary), flags),
      config,
      flags.json,
    );
  }
  rejectDetachWithoutFleet(flags);
  const outputs = resolveOutputsFromFlags(flags);
  await withBackend(
    getProcessContext(),
    async (backend) => {
      let entries: BatchEntry[] = [];
      await runWithProgress(true, ({ signal }) =>
        withControl(backend, flags, async (control) => {
          const submissions = buildSubmissions(await control.listAgents(), flags);
          let printedAtMs = 0;
          for await (entries of runBatch(
            backend,
            control,
            submissions,
            backend.isShared ? Infinity : MAX_CONCURRENT_EMBEDDED_RUNS,
            signal,
          )) {
            if (flags.detach) return;
            if (flags.quiet || Date.now() - printedAtMs < PROGRESS_INTERVAL_MS) continue;
            printedAtMs = Date.now();
            printProgress(entries);
          }
        }),
      );
      const summaries: AgentRunSummary[] = [];
      const standings = new Map((await backend.listStandings()).map(({ name, standing }) => [name, standing]));
      for (const entry of entries)
        summaries.push({
          ...(await summarizeAgentRun(backend, entry, outputs)),
          standing: standings.get(entry.submission.agent) ?? null,
        });
      printSummary(summaries, flags.json);
      if (!flags.json && summaries.some(({ reports }) => reports)) printLines(`Reports: ${outputs.outputDirectory}`);
    },
    { createStore: true },
  );
}
