// One run's files and findings in an export. The files are those of the run as it ended, which its envelope covers.
import { Readable } from "node:stream";
import { formatEnvelope } from "../../engine/attestation/envelope.ts";
import { ENVELOPE_FILE } from "../../engine/attestation/run-statement.ts";
import type { Review } from "../../engine/review.ts";
import { ATTACK_SUMMARY_FILE } from "../../reports/attack.ts";
import { REPORT_FILES } from "../../reports/formats.ts";
import { createReport } from "../../reports/report.ts";
import { MANIFEST_FILE, renderTraceManifest, TRACE_REPORT_FILES } from "../../reports/traces/files.ts";
import { getRunDocument } from "../../store/documents.ts";
import { getRunResults } from "../../store/evidence.ts";
import type { Store } from "../../store/store.ts";
import { applyCurrentReviews } from "../results/stored.ts";
import { loadTraceReport } from "../traces/reports.ts";

const LIVE_RUN_FILES = ["scorecard.json", "manifest.json", "scorecard.md"];

export interface ArchiveFile {
  name: string;
  /** Yields the same content on every call. */
  render(): AsyncIterable<string>;
}

interface ExportedFinding {
  finding: string;
  tool: string | null;
  rule: string | null;
  /** Failed probes, conversations, or successful replays of an attack. */
  failure_count: number;
  is_breach?: boolean;
  /** Under the current reviews. */
  status: "open" | "accepted" | "overruled";
}

export interface ExportedResults {
  kind: "live" | "traces" | "attack";
  verdict: string;
  files: ArchiveFile[];
  findings: ExportedFinding[];
  isSigned?: boolean;
  /** The verdict under the current reviews, and the reviews that applied when the run ended. Live runs only. */
  reviewedVerdict?: string;
  appliedReviews?: Review[];
}

interface ResultOptions {
  redacted: boolean;
  fileReviews: Review[] | null;
}

export const createTextFile = (name: string, text: string): ArchiveFile => ({
  name,
  render: () => Readable.from([text]),
});

async function loadLiveResults(store: Store, runId: string, options: ResultOptions): Promise<ExportedResults> {
  const run = await getRunResults(store, runId);
  const report = createReport(run, options.redacted);
  const { overall, findings, review } = run.summary;
  const reviewed = await applyCurrentReviews(store, run.summary, options.fileReviews);
  const currentIds = new Set(reviewed.findings.map(({ id }) => id));
  const acceptedIds = new Set(reviewed.review.accepted_risks.map(({ finding }) => finding));
  // An overrule can also add a finding.
  const allFindings = new Map([...reviewed.findings, ...findings].map((finding) => [finding.id, finding]));
  return {
    ...{ kind: "live", verdict: overall.verdict, reviewedVerdict: reviewed.overall.verdict },
    appliedReviews: [...review.overrules, ...review.accepted_risks],
    files: REPORT_FILES.filter(({ name }) => LIVE_RUN_FILES.includes(name)).map(({ name, render }) => ({
      name,
      render: () => render(report),
    })),
    findings: [...allFindings.values()].map(({ id, tool, rule, probes, breach }) => ({
      ...{ finding: id, tool, rule, failure_count: probes.length, is_breach: breach },
      status: acceptedIds.has(id) ? "accepted" : currentIds.has(id) ? "open" : "overruled",
    })),
  };
}

async function loadTraceResults(store: Store, runId: string, { redacted }: ResultOptions): Promise<ExportedResults> {
  const report = await loadTraceReport(store, runId, redacted);
  const reportFiles = [...TRACE_REPORT_FILES, { name: MANIFEST_FILE, render: renderTraceManifest }];
  return {
    ...{ kind: "traces", verdict: report.summary.verdict },
    files: reportFiles.map(({ name, render }) => ({ name, render: () => render(report) })),
    findings: report.summary.findings.map(({ rule_id, tool, conversations }) => ({
      ...{
        finding: [rule_id, tool].filter(Boolean).join(":"),
        rule: rule_id,
        tool,
        failure_count: conversations,
        status: "open",
      },
    })),
  };
}

async function loadAttackResults(store: Store, runId: string, redacted: boolean): Promise<ExportedResults | null> {
  const summary = await getRunDocument(store, runId, "attack_summary");
  if (!summary) return null;
  // An allow-list, since the other fields may quote the agent or the attacker model.
  const { kind, run_id, agent, fixture, seed, strategy, channels, verdict, attempts, usage } = summary;
  const redactedSummary = {
    ...{ redacted, kind, run_id, agent, fixture, seed, strategy, channels, verdict, attempts, usage },
    findings: summary.findings.map(({ target, found_by, replays }) => ({ target, found_by, replays })),
  };
  return {
    ...{ kind, verdict },
    files: [createTextFile(ATTACK_SUMMARY_FILE, `${JSON.stringify(redacted ? redactedSummary : summary, null, 2)}\n`)],
    findings: summary.findings.map(({ target, replays }) => ({
      ...{ finding: target, tool: null, rule: null, failure_count: replays.reproduced, is_breach: true },
      status: "open",
    })),
  };
}

/** For an ended run. Returns null if it stopped before it had a result. */
export async function loadExportedResults(
  store: Store,
  runId: string,
  options: ResultOptions,
): Promise<ExportedResults | null> {
  const isLive = (await getRunDocument(store, runId, "manifest")) !== null;
  if (!isLive && !(await getRunDocument(store, runId, "trace_record")))
    return loadAttackResults(store, runId, options.redacted);
  const results = await (isLive ? loadLiveResults : loadTraceResults)(store, runId, options);
  const envelope = await getRunDocument(store, runId, "envelope");
  if (!envelope) return results;
  const files = [...results.files, createTextFile(ENVELOPE_FILE, formatEnvelope(envelope))];
  return { ...results, files, isSigned: true };
}
