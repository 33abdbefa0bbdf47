import { countMatching } from "../../../engine/collections.ts";
import { getStandingRank, isOverridden, type Standing } from "../../../engine/standing/standing.ts";
import { formatCount, formatInteger } from "../../../engine/text.ts";
import { renderSection } from "../../../reports/page/components.ts";
import { type Child, createElement, replaceChildren } from "../../../reports/page/dom.ts";
import { createQueryMatcher, createSearchInput, createSelect } from "../../../reports/page/lists.ts";
import type { Agent, TraceSource } from "../../api/schemas.ts";
import { fetchAllItems } from "../api.ts";
import {
  INITIAL_ROW_COUNT,
  renderAgentLink,
  renderEmptyState,
  renderExpandableTable,
  renderGateBadges,
  renderGradeBadge,
  renderHeading,
  renderRunLink,
  renderStatistics,
  renderTimestamp,
  renderTrendChart,
} from "../components.ts";
import { createAddressedFilterBar } from "../filters.ts";
import { replaceKeepingFocus } from "../focus.ts";
import {
  renderQualifiers,
  renderRunStatus,
  renderRunTags,
  renderStandingReasons,
  renderStandingStatus,
} from "../status.ts";
import { fetchRunActivity, type View, type ViewContext } from "../view-context.ts";
import { renderActiveRuns } from "./active-runs.ts";
import { renderStartButton } from "./controls.ts";
import { renderTraceSources } from "./trace-sources.ts";

/** Ordered by severity. */
const STATUS_GROUPS: [status: Standing["status"], label: string, tone: string][] = [
  ["fail", "Failing", "fail"],
  ["inconclusive", "Inconclusive", "warn"],
  ["stale", "Stale", "warn"],
  ["not_audited", "Not audited", ""],
  ["pass", "Passing", "pass"],
];

const COLUMNS = ["Agent", "Standing", "Gates", "Grade", "Trend", "Last run", "Actions"];

function renderCells(viewContext: ViewContext, agent: Agent): Child[] {
  const { name, team, standing, last_run: lastRun, last_finished: lastFinished, trend } = agent;
  const gradedRun = standing.run_id && !isOverridden(standing) ? lastFinished : null;
  // Results that are out of date lose their colour, so that the row has no green.
  const renderResult = (result: Child): Child =>
    result && createElement("div", standing.status === "stale" || !gradedRun ? "muted" : "", result);
  return [
    [
      createElement("b", "", renderAgentLink(name)),
      viewContext.caller.team === null && createElement("small", "under", team),
    ],
    [
      gradedRun ? renderRunLink(gradedRun.id, renderStandingStatus(standing)) : renderStandingStatus(standing),
      renderQualifiers(standing.qualifiers),
      renderStandingReasons(standing),
    ],
    renderResult(gradedRun && renderGateBadges(gradedRun.gates)),
    renderResult(gradedRun && renderGradeBadge(gradedRun)),
    renderResult(renderTrendChart(trend, "small")),
    lastRun && [
      renderRunLink(lastRun.id, renderTimestamp(lastRun.created_at)),
      lastRun.id !== gradedRun?.id &&
        createElement("div", lastRun.verdict === "pass" ? "muted" : "", renderRunStatus(lastRun)),
      renderRunTags(lastRun),
    ],
    renderStartButton(viewContext, agent, "Audit"),
  ];
}

export const renderAgentsView: View = async (viewContext) => {
  const fetchLists = (): Promise<[Agent[], TraceSource[]]> =>
    Promise.all([
      fetchAllItems<Agent>("agents", { limit: 1000 }),
      fetchAllItems<TraceSource>("trace-sources", { limit: 1000 }),
    ]);
  const activity = await fetchRunActivity();
  let [agents, traceSources] = await fetchLists();
  const query = createSearchInput("Search agents", "Search by name or team");
  const statusFilter = createSelect("Standing", [
    ["", "Any standing"],
    ...STATUS_GROUPS.map(([status, label]): [string, string] => [status, label]),
  ]);
  const count = createElement("span", { class: "count", role: "status" });
  const [totals, container, traceContainer] = [
    createElement("div", "totals"),
    createElement("div", ""),
    createElement("div", ""),
  ];

  function renderList(rows?: number): void {
    const matchesQuery = createQueryMatcher(query.value);
    const matches = agents
      .filter(
        (agent) =>
          ["", agent.standing.status].includes(statusFilter.value) && matchesQuery(() => [agent.name, agent.team]),
      )
      .sort((a, b) => getStandingRank(a.standing) - getStandingRank(b.standing));
    const statistics = STATUS_GROUPS.map(([status, label, tone]): [string, string, string] => {
      const agentCount = countMatching(agents, (agent) => agent.standing.status === status);
      return [label, formatInteger(agentCount), agentCount > 0 ? tone : ""];
    });
    replaceChildren(totals, renderStatistics(statistics));
    replaceChildren(count, `${formatInteger(matches.length)} of ${formatCount(agents.length, "agent")}`);
    const emptyMessage =
      agents.length > 0
        ? "No agent matches."
        : "There are none yet. Name agents in remit.yaml, or audit one with remit run.";
    replaceKeepingFocus(traceContainer, renderTraceSources(traceSources));
    replaceKeepingFocus(
      container,
      matches.length > 0
        ? renderExpandableTable("Agents", COLUMNS, matches, (item) => renderCells(viewContext, item), rows)
        : renderEmptyState(emptyMessage),
    );
  }

  const live = renderActiveRuns(viewContext, activity, async () => {
    [agents, traceSources] = await fetchLists();
    renderList(Math.max(container.querySelectorAll("tbody tr").length, INITIAL_ROW_COUNT));
  });
  const filterBar = createAddressedFilterBar(
    viewContext,
    "",
    { search: query, standing: statusFilter },
    () => renderList(),
    count,
  );
  renderList();
  const list = renderSection("agents", "All agents", "", filterBar, container);
  const description =
    "A standing is the verdict of the latest configured audit that ran every gate. A breach or failed gate in any other run makes it a fail, until a later run retests it.";
  return {
    title: "Agents",
    content: createElement("main", "", renderHeading("Agents", description), totals, live, list, traceContainer),
  };
};
