import { renderButton, renderNote } from "../../../reports/page/components.ts";
import { type Child, createElement } from "../../../reports/page/dom.ts";
import { createSelect } from "../../../reports/page/lists.ts";
import type { Page, Run } from "../../api/schemas.ts";
import { getJson, type Query } from "../api.ts";
import {
  formatProbeProgress,
  INITIAL_ROW_COUNT,
  renderActionButton,
  renderAgentLink,
  renderEmptyState,
  renderGateBadges,
  renderGradeBadge,
  renderHeading,
  renderRunLink,
  renderTableFrame,
  renderTableRow,
  renderTimestamp,
} from "../components.ts";
import { createAddressedFilterBar } from "../filters.ts";
import { replaceKeepingFocus } from "../focus.ts";
import { renderRunStatus, renderRunTags, VARIANT_NOTE } from "../status.ts";
import {
  buildViewUrl,
  navigateTo,
  pollWhileVisible,
  setStaleNotice,
  type View,
  type ViewContext,
} from "../view-context.ts";
import { renderRunControls } from "./controls.ts";

const MAX_PAGE_SIZE = 500;

async function fetchNewestRuns(query: Query, count: number): Promise<{ runs: Run[]; hasMore: boolean }> {
  const runs: Run[] = [];
  let cursor: string | null = null;
  do {
    const page: Page<Run> = await getJson("runs", {
      ...query,
      cursor,
      limit: Math.min(count - runs.length, MAX_PAGE_SIZE),
    });
    runs.push(...page.items);
    cursor = page.next_cursor;
  } while (cursor && runs.length < count);
  return { runs, hasMore: cursor !== null };
}

/** A live list of the runs that match `getQuery`. Any two that have a scorecard can be selected for comparison. */
export function createRunList(
  viewContext: ViewContext,
  getQuery: () => Query,
): { element: HTMLElement; refresh(): Promise<void> } {
  const showsAgent = !getQuery().agent;
  const columns = [
    "Compare",
    "Started",
    ...(showsAgent ? ["Agent"] : []),
    "Result",
    "Gates",
    "Grade",
    "Probes",
    "Actions",
  ];
  const selectedRuns = new Map<string, Run>();
  const compareButton = renderButton("Compare the two ticked", () => {
    const [before, after] = [...selectedRuns.values()].sort((a, b) => a.created_at.localeCompare(b.created_at));
    navigateTo(buildViewUrl("compare", { before: before?.id, after: after?.id }));
  });

  function renderCheckbox(run: Run): HTMLElement {
    const box = createElement("input", { type: "checkbox", "aria-label": `Compare ${run.id}` });
    box.checked = selectedRuns.has(run.id);
    box.addEventListener("change", () => {
      if (!selectedRuns.delete(run.id)) selectedRuns.set(run.id, run);
      compareButton.disabled = selectedRuns.size !== 2;
    });
    return box;
  }

  const renderCells = (run: Run): Child[] => [
    run.kind === "audit" && run.verdict && renderCheckbox(run),
    [
      renderRunLink(run.id, renderTimestamp(run.created_at)),
      createElement("small", "under", run.id),
      renderRunTags(run),
    ],
    ...(showsAgent ? [renderAgentLink(run.agent)] : []),
    renderRunStatus(run),
    renderGateBadges(run.gates),
    renderGradeBadge(run),
    formatProbeProgress(run),
    renderRunControls(viewContext, run),
  ];
  const element = createElement("div", "run-list");
  let [rowCount, latestRequest, renderedJson] = [INITIAL_ROW_COUNT, 0, ""];

  function showMore(): Promise<void> {
    rowCount += INITIAL_ROW_COUNT;
    return refresh();
  }

  async function refresh(): Promise<void> {
    const request = ++latestRequest;
    const { runs, hasMore } = await fetchNewestRuns(getQuery(), rowCount);
    const json = JSON.stringify([runs, hasMore]);
    if (request !== latestRequest || json === renderedJson) return;
    renderedJson = json;
    for (const id of selectedRuns.keys()) if (!runs.some((run) => run.id === id)) selectedRuns.delete(id);
    compareButton.disabled = selectedRuns.size !== 2;
    const rows = createElement(
      "tbody",
      "",
      runs.map((run) => renderTableRow(columns, renderCells(run), run.id)),
    );
    replaceKeepingFocus(
      element,
      runs.length === 0
        ? renderEmptyState("There are no runs here.")
        : [
            createElement("div", "filters", compareButton),
            renderTableFrame("Runs", columns, rows),
            createElement("p", "more", hasMore && renderActionButton("Show more", showMore)),
            runs.some(({ is_variant }) => is_variant) && renderNote(VARIANT_NOTE),
          ],
    );
  }

  void pollWhileVisible(viewContext, refresh);
  return { element, refresh };
}

export const renderRunsView: View = async (viewContext) => {
  const state = createSelect("State", [
    ["", "Any state"],
    ["underway", "Under way"],
    ["stopped", "Stopped"],
    ["finished", "Finished"],
  ]);
  const { element, refresh } = createRunList(viewContext, () => ({ state: state.value }));
  const filter = createAddressedFilterBar(
    viewContext,
    "runs",
    { state },
    () => void refresh().catch(() => setStaleNotice(true)),
  );
  await refresh();
  const list = createElement("section", { class: "close", "aria-label": "Runs" }, element);
  return {
    title: "Runs",
    content: createElement("main", "", renderHeading("Runs", "Every run, newest first.", filter), list),
  };
};
