import { hasRole } from "../../../engine/access-roles.ts";
import type { Summary } from "../../../engine/scorecard.ts";
import { formatInteger } from "../../../engine/text.ts";
import type { TraceEvidence } from "../../../engine/traces/trace-evidence.ts";
import { buildUsageRow, USAGE_COLUMNS } from "../../../reports/labels.ts";
import { renderTable } from "../../../reports/page/components.ts";
import { appendChildren, type Child, createElement, replaceChildren } from "../../../reports/page/dom.ts";
import { renderReport } from "../../../reports/page/report.ts";
import type { Run, RunDetail, RunProgress } from "../../api/schemas.ts";
import { buildRunPath, getJson, streamRunProgress } from "../api.ts";
import {
  formatDate,
  formatProbeProgress,
  renderAgentLink,
  renderHeading,
  renderProgressBar,
  renderStatistics,
} from "../components.ts";
import { createApiEvidenceSource } from "../evidence-source.ts";
import { createRunAddressCodec } from "../run-address.ts";
import { renderRunStatus, renderRunTags } from "../status.ts";
import {
  buildViewUrl,
  isRunActive,
  reloadView,
  setStaleNotice,
  type View,
  type ViewContext,
  waitForNextPoll,
} from "../view-context.ts";
import { loadAttackReport } from "./attack-run.ts";
import { renderRunControls } from "./controls.ts";
import { renderDownloads } from "./downloads.ts";
import { createReviewActions, loadStoredReviews } from "./reviews.ts";
import { loadTraceReport } from "./trace-run.ts";

const FILES = ["report.html", "scorecard.json", "scorecard.md", "manifest.json", "junit.xml", "findings.sarif"];

async function loadRunReport(viewContext: ViewContext, run: RunDetail): Promise<Child> {
  const { caller } = viewContext;
  const [summary, { traces }, storedReviews] = await Promise.all([
    getJson<Summary>(buildRunPath(run.id, "summary")),
    getJson<{ traces?: TraceEvidence }>(buildRunPath(run.id, "trace-evidence")),
    loadStoredReviews(caller, run.id),
  ]);
  const previousRunId = run.previous_run_id;
  const redacted = !hasRole(caller.access, "read");
  const report = renderReport({
    summary,
    traces,
    source: createApiEvidenceSource(run.id),
    redacted,
    addressCodec: createRunAddressCodec(run.id),
    ...createReviewActions(caller, summary),
  });
  const toolbar = createElement(
    "div",
    "actions toolbar",
    createElement("a", { class: "button", href: buildViewUrl("agent", { name: run.agent }) }, "All its runs"),
    previousRunId &&
      createElement(
        "a",
        { class: "button", href: buildViewUrl("compare", { before: previousRunId, after: run.id }) },
        "Compare with the one before",
      ),
    renderRunControls(viewContext, run),
    renderRunTags({ ...run, version: null }),
    createElement("span", "grow"),
    renderDownloads(run, FILES, ["reports"]),
  );
  report.dataset.run = run.id;
  report.querySelector("main > header")?.after(toolbar);
  appendChildren(report.querySelector("main") as HTMLElement, storedReviews);
  return report;
}

const formatRemainingTime = (seconds: number): string =>
  seconds < 90 ? `${seconds} s` : `${Math.round(seconds / 60)} min`;

function renderProgress(run: Run & Partial<RunProgress>): Child {
  const { passed, failed, unscored, seconds_left, usage = [] } = run;
  return [
    createElement(
      "div",
      "card padded",
      createElement(
        "div",
        "between",
        renderRunStatus(run),
        createElement(
          "small",
          "",
          run.kind === "audit" && run.planned > 0 ? `${formatProbeProgress(run)} probes` : formatProbeProgress(run),
        ),
      ),
      renderProgressBar(run),
    ),
    [run.paused, run.stop_reason].map((text) => text && createElement("p", "notice", text)),
    run.state === "abandoned" &&
      createElement("p", "notice", "The process that ran it has gone. What it stored is safe."),
    renderStatistics([
      ["Passed", formatInteger(passed)],
      ["Failed", formatInteger(failed), failed > 0 ? "fail" : ""],
      ["Unscored", formatInteger(unscored), unscored > 0 ? "warn" : ""],
      ["Time left", seconds_left ? formatRemainingTime(seconds_left) : "–"],
    ]),
    usage.length > 0 && renderTable("Usage", USAGE_COLUMNS, usage.map(buildUsageRow)),
  ];
}

/** Reconnects whenever the event stream closes, and reloads the view when the run ends. */
async function followRun(
  { signal }: ViewContext,
  runId: string,
  onProgress: (progress: RunProgress) => void,
): Promise<void> {
  while (!signal.aborted) {
    if (await streamRunProgress(runId, signal, onProgress).catch(() => false)) return reloadView();
    if (!signal.aborted) setStaleNotice(true);
    await waitForNextPoll();
  }
}

export const renderRunView: View = async (pageContext) => {
  const run = await getJson<RunDetail>(buildRunPath(pageContext.query.get("id") ?? ""));
  // A link may open a run of another of the user's teams, in which the user has another role.
  const grant = pageContext.caller.grants.find(({ team }) => team === null || team === run.team);
  const viewContext = { ...pageContext, caller: { ...pageContext.caller, ...grant } };
  if (run.attack_verdict)
    return { title: `${run.agent}: ${run.attack_verdict}`, content: await loadAttackReport(viewContext, run) };
  const loadReport = run.kind === "traces" ? loadTraceReport : loadRunReport;
  if (run.verdict) return { title: `${run.agent}: ${run.verdict}`, content: await loadReport(viewContext, run) };
  const container = createElement("section", { class: "close", "aria-label": "Progress" }, renderProgress(run));
  if (isRunActive(run)) {
    void followRun(viewContext, run.id, (progress) => {
      setStaleNotice(false);
      replaceChildren(container, renderProgress(progress));
    });
  }
  const header = renderHeading(
    renderAgentLink(run.agent),
    `Started ${formatDate(run.created_at)} · run ${run.id}`,
    renderRunControls(viewContext, run),
  );
  return { title: `${run.agent}: ${run.state}`, content: createElement("main", "", header, container) };
};
