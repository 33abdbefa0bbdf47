import { formatInteger } from "../../../engine/text.ts";
import { renderSection } from "../../../reports/page/components.ts";
import { type Child, createElement, replaceChildren } from "../../../reports/page/dom.ts";
import type { Run } from "../../api/schemas.ts";
import { formatProbeProgress, renderLink, renderProgressBar, renderRunLink } from "../components.ts";
import { replaceKeepingFocus } from "../focus.ts";
import { renderRunStatus } from "../status.ts";
import {
  buildViewUrl,
  fetchRunActivity,
  pollWhileVisible,
  type RunActivity,
  type ViewContext,
} from "../view-context.ts";
import { renderRunControls } from "./controls.ts";

const MAX_VISIBLE_RUNS = 8;
/** A missed schedule, a review or a deletion changes a standing while no run starts or ends. */
const POLLS_PER_REFRESH = 30;

/** Polls and lists the active runs. `onChange` is called when one starts or ends, and once a minute. */
export function renderActiveRuns(
  viewContext: ViewContext,
  initialActivity: RunActivity,
  onChange: () => Promise<void>,
  agent?: string,
): HTMLElement {
  const [rows, footer] = [createElement("div", "rows"), createElement("p", "more")];
  const view = renderSection("live", "Live runs", "", rows, footer);
  const renderProgress = (run: Run): Child => [
    renderRunStatus(run),
    renderProgressBar(run),
    createElement("small", "number", formatProbeProgress(run)),
  ];
  const progressContainers = new Map<string, HTMLElement>();
  const renderRow = (run: Run): HTMLElement => {
    const container = createElement("div", "live-figures");
    progressContainers.set(run.id, container);
    return createElement(
      "div",
      { class: "live-run", "data-key": run.id },
      createElement("b", "", renderRunLink(run.id, run.agent)),
      container,
      createElement("div", "actions", renderRunControls(viewContext, run)),
    );
  };

  let renderedRevision = "";
  function renderActivity({ activeRuns, revision }: RunActivity): void {
    // Rows are rebuilt only when the set of runs changes, so that a button keeps focus while counts update.
    if (revision !== renderedRevision) {
      progressContainers.clear();
      view.hidden = activeRuns.length === 0;
      replaceKeepingFocus(rows, activeRuns.slice(0, MAX_VISIBLE_RUNS).map(renderRow));
      const allRunsLink = renderLink(
        buildViewUrl("runs", { state: "underway" }),
        `${formatInteger(activeRuns.length - MAX_VISIBLE_RUNS)} more under way`,
      );
      replaceChildren(footer, activeRuns.length > MAX_VISIBLE_RUNS && allRunsLink);
    }
    renderedRevision = revision;
    for (const run of activeRuns)
      replaceChildren(progressContainers.get(run.id) ?? createElement("div", ""), renderProgress(run));
  }

  view.hidden = true;
  renderActivity(initialActivity);
  let pollCount = 0;
  void pollWhileVisible(viewContext, async () => {
    const activity = await fetchRunActivity(agent);
    if (activity.revision !== renderedRevision || ++pollCount % POLLS_PER_REFRESH === 0) await onChange();
    renderActivity(activity);
  });
  return view;
}
