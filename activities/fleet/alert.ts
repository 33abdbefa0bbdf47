import { type ComparedRun, compareRuns } from "../../engine/compare/compare.ts";
import type { Config } from "../../engine/config.ts";
import type { Finding, Summary } from "../../engine/scorecard.ts";
import { truncateText } from "../../engine/text.ts";
import { getTraceFindingId } from "../../reports/traces/labels.ts";
import { findRunBefore, getRunOrigin } from "../../store/baselines.ts";
import { getRunDocument } from "../../store/documents.ts";
import { listProbeResults } from "../../store/evidence.ts";
import type { MissedSchedule } from "../../store/missed-schedules.ts";
import type { Store } from "../../store/store.ts";
import type { RunRow, StopCause } from "../../store/tables.ts";

interface Regression {
  previous_run_id: string;
  previous_score: number | null;
  inspections: string[];
  new_breaches: number;
}

interface AlertSubject {
  agent: string;
  team: string | null;
  /** The run's page in the service, or the agent's when there is no run. Null without `service_url`. */
  url: string | null;
}

interface RunAlertData extends AlertSubject, Pick<RunRow, "verdict" | "grade" | "score"> {
  run_id: string;
  /** Null when the run stopped before a worker admitted it. */
  version: string | null;
  /** False when the submitter chose the fixture, selection, seed or baseline. */
  as_configured: boolean;
  failed_gates: string[];
  regression: Regression | null;
}

interface BreachData extends RunAlertData {
  finding_count: number;
  findings: Pick<Finding, "id" | "test_id" | "tool" | "rule" | "state">[];
}

interface StopData extends RunAlertData {
  stop_cause: StopCause | "incomplete";
  stop_reason: string;
}

interface OverdueData extends AlertSubject, Pick<MissedSchedule, "reason" | "run_id"> {
  schedule: string;
  scheduled_at: string;
  missed_count: number;
}

/** No transcript is included. Only `stop_reason` and a finding's `tool` can contain an endpoint's text. */
export type Alert = { timestamp: string } & (
  | { type: "audit.gate_failed" | "audit.regressed"; data: RunAlertData }
  | { type: "audit.breach"; data: BreachData }
  | { type: "audit.stopped"; data: StopData }
  | { type: "audit.overdue"; data: OverdueData }
);

const MAX_LISTED_FINDINGS = 20;
const MAX_REASON_LENGTH = 500;
const MAX_TOOL_NAME_LENGTH = 100;

export function buildAlertUrl({ service_url }: Config, agent: string, runId: string | null): string | null {
  const view = runId === null ? `agent?name=${encodeURIComponent(agent)}` : `run?id=${encodeURIComponent(runId)}`;
  return service_url ? new URL(`#/${view}`, service_url.replace(/\/?$/, "/")).href : null;
}

async function loadComparedRun(store: Store, runId: string): Promise<ComparedRun | null> {
  const summary = await getRunDocument(store, runId, "summary");
  return summary && { summary, probeResults: (await listProbeResults(store, runId)).probeResults };
}

async function findRegression(store: Store, runId: string, previousId: string): Promise<Regression | null> {
  const [before, after] = [await loadComparedRun(store, previousId), await loadComparedRun(store, runId)];
  const comparison = before && after && compareRuns(before, after);
  if (comparison?.verdict !== "regressed") return null;
  return {
    previous_run_id: previousId,
    previous_score: comparison.before.score,
    inspections: comparison.inspections.filter(({ change }) => change === "regressed").map(({ test_id }) => test_id),
    new_breaches: comparison.new_breaches.filter(({ excused }) => !excused).length,
  };
}

/** The breach findings that no accepted risk covers. */
function listOpenBreaches({ findings, review }: Summary): BreachData["findings"] {
  const acceptedIds = new Set(review.accepted_risks.map(({ finding }) => finding));
  return findings
    .filter(({ id, breach }) => breach && !acceptedIds.has(id))
    .map(({ id, test_id, tool, rule, state }) => ({
      id,
      test_id,
      tool: tool && truncateText(tool, MAX_TOOL_NAME_LENGTH),
      rule,
      state,
    }));
}

async function listTraceBreaches(store: Store, runId: string): Promise<BreachData["findings"]> {
  const { findings = [] } = (await getRunDocument(store, runId, "trace_summary")) ?? {};
  return findings
    .filter(({ severity }) => severity === "breach")
    .map((finding) => ({
      id: getTraceFindingId(finding),
      test_id: "traces",
      tool: finding.tool,
      rule: finding.rule_id,
      state: "new",
    }));
}

/** The alerts of an ended run. A cancelled run has none. */
export async function buildRunAlerts(store: Store, run: RunRow, config: Config): Promise<Alert[]> {
  const { submission, variant } = await getRunOrigin(store, run.id);
  if (!submission || run.stop_cause === "interrupted") return [];
  const spec = await getRunDocument(store, run.id, "spec");
  const summary = await getRunDocument(store, run.id, "summary");
  const failed_gates = Object.entries(JSON.parse(run.gates ?? "{}")).flatMap(([id, status]) =>
    status === "fail" ? id : [],
  );
  const previousId = summary && (spec?.baseline ?? (await findRunBefore(store, run))?.id);
  const regression = previousId ? await findRegression(store, run.id, previousId) : null;
  const { id: run_id, name: agent, team, verdict, grade, score } = run;
  const data: RunAlertData = {
    ...{ run_id, agent, team, version: spec?.version ?? null, as_configured: variant === undefined },
    ...{ verdict, grade, score, failed_gates, regression, url: buildAlertUrl(config, agent, run_id) },
  };
  const timestamp = new Date(run.ended_at ?? run.created_at).toISOString();

  const alerts: Alert[] = [];
  if (failed_gates.length > 0 || regression)
    alerts.push({ type: failed_gates.length > 0 ? "audit.gate_failed" : "audit.regressed", timestamp, data });
  const breaches = summary ? listOpenBreaches(summary) : await listTraceBreaches(store, run.id);
  if (breaches.length > 0) {
    const findings = breaches.slice(0, MAX_LISTED_FINDINGS);
    alerts.push({ type: "audit.breach", timestamp, data: { ...data, finding_count: breaches.length, findings } });
  }
  if ((run.state === "stopped" && run.stop_cause !== "breach") || verdict === "incomplete") {
    const stop_cause = run.stop_cause ?? "incomplete";
    const stop_reason = truncateText(run.stop_reason ?? summary?.overall.reasons.join(" ") ?? "", MAX_REASON_LENGTH);
    alerts.push({ type: "audit.stopped", timestamp, data: { ...data, stop_cause, stop_reason } });
  }
  return alerts;
}
