import type { Summary } from "../../../engine/scorecard.ts";
import { formatQualified } from "../../../engine/standing/labels.ts";
import { isOverridden, STANDING_LABELS } from "../../../engine/standing/standing.ts";
import { formatCount } from "../../../engine/text.ts";
import { getStatusTone, renderNote, renderSection } from "../../../reports/page/components.ts";
import { type Child, createElement } from "../../../reports/page/dom.ts";
import { rewriteLinks } from "../../../reports/page/navigation.ts";
import { renderResult } from "../../../reports/page/views/result.ts";
import type { Agent, Page } from "../../api/schemas.ts";
import { buildRunPath, getJson } from "../api.ts";
import { formatDate, renderHeading, renderTrendChart } from "../components.ts";
import { replaceKeepingFocus } from "../focus.ts";
import { createRunAddressCodec } from "../run-address.ts";
import { renderStandingReasons } from "../status.ts";
import { buildViewUrl, fetchRunActivity, type View, type ViewContext } from "../view-context.ts";
import { renderActiveRuns } from "./active-runs.ts";
import { renderStartButton } from "./controls.ts";
import { createRunList } from "./runs.ts";

const TREND_RUNS = 60;

function renderTrend({ trend }: Agent): Child {
  const axisLabels = [trend[0], trend.at(-1)].map(
    (run) => run && createElement("small", "", formatDate(run.created_at)),
  );
  const description = `The scores of its last ${formatCount(trend.length, "finished audit")}, from 0 to 100%. Each bar leads to its report.`;
  const chart = createElement(
    "div",
    "card padded",
    renderTrendChart(trend, "large"),
    createElement("div", "between", axisLabels),
  );
  return trend.length > 1 && renderSection("trend", "Trend", description, chart);
}

function renderStanding({ standing }: Agent): HTMLElement {
  const title = `Standing: ${formatQualified(STANDING_LABELS[standing.status], standing.qualifiers)}`;
  return createElement(
    "section",
    { id: "standing", class: `close card padded outcome ${getStatusTone(standing.status)}`, "aria-label": "Standing" },
    createElement("h2", "", title),
    renderStandingReasons(standing),
    isOverridden(standing) &&
      renderNote("Each stays until a later run retests it under the same or stricter conditions, and is clean."),
  );
}

async function loadAgentSections(viewContext: ViewContext, name: string): Promise<[above: Child, below: Child]> {
  const [agent] = name ? (await getJson<Page<Agent>>("agents", { name, trend: TREND_RUNS })).items : [];
  if (!agent) throw new Error(`There is no agent ${JSON.stringify(name)}.`);
  const { team, schedule, configured, last_finished: lastFinished } = agent;
  // A passing result is left out while the standing is not a pass. "Open the report" still leads to it.
  const isResultCurrent = lastFinished && (lastFinished.verdict !== "pass" || agent.standing.status === "pass");
  const summary = isResultCurrent && (await getJson<Summary>(buildRunPath(lastFinished.id, "summary")));
  const description = [
    team && `Team ${team}`,
    schedule && `Schedule ${schedule}`,
    !configured && "Not in the config",
    lastFinished ? `Last audited ${formatDate(lastFinished.created_at)}` : "Not audited yet",
  ];
  const report =
    lastFinished &&
    createElement("a", { class: "button", href: buildViewUrl("run", { id: lastFinished.id }) }, "Open the report");
  return [
    [
      renderHeading(
        name,
        description.filter(Boolean).join(" · "),
        report,
        renderStartButton(viewContext, agent, "Start an audit"),
      ),
      renderStanding(agent),
      summary && renderLinkedResult(summary),
    ],
    renderTrend(agent),
  ];
}

export const renderAgentView: View = async (viewContext) => {
  const name = viewContext.query.get("name") ?? "";
  const containers = [createElement("div", ""), createElement("div", "")] as const;
  const renderSections = async (): Promise<void> => {
    const [above, below] = await loadAgentSections(viewContext, name);
    replaceKeepingFocus(containers[0], above);
    replaceKeepingFocus(containers[1], below);
  };
  const activity = await fetchRunActivity(name);
  const runList = createRunList(viewContext, () => ({ agent: name }));
  await Promise.all([renderSections(), runList.refresh()]);
  return {
    title: name,
    content: createElement(
      "main",
      "",
      containers[0],
      renderActiveRuns(viewContext, activity, renderSections, name),
      containers[1],
      renderSection("runs", "Runs", "", runList.element),
    ),
  };
};

/** The result's links open its run's report. */
function renderLinkedResult(summary: Summary): HTMLElement {
  const result = renderResult(summary);
  rewriteLinks(result, createRunAddressCodec(summary.run_id));
  return result;
}
