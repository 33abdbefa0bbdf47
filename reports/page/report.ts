import { getVisibilityNotice } from "../exercise.ts";
import { getAgentTitle, REDACTED_NOTICE } from "../labels.ts";
import { createElement } from "./dom.ts";
import type { ReportContext } from "./evidence-source.ts";
import { renderReportFrame } from "./frame.ts";
import {
  renderDeclaredGovernance,
  renderNotApplicable,
  renderRegulatoryMapping,
  renderRunMetadata,
} from "./views/appendix.ts";
import { renderContradictions } from "./views/contradictions.ts";
import { renderCoverage, renderPillars } from "./views/coverage.ts";
import { renderExercise, renderRules } from "./views/exercise.ts";
import { renderExplorer } from "./views/explorer.ts";
import { renderFindings } from "./views/findings.ts";
import { renderPermissionGrid } from "./views/grid.ts";
import { renderInspections } from "./views/inspections.ts";
import { renderJudges, renderReviews } from "./views/judges.ts";
import { openLinkedItem } from "./views/linked-item.ts";
import { renderResult } from "./views/result.ts";

const PRINT_NOTICE =
  "This print quotes the worst probe of each finding. It omits the transcripts and details of closed rows, and a list that is cut says so.";

/** Renders one run's report, with the classes of `styles/index.css`. */
export function renderReport(run: ReportContext): HTMLElement {
  const { summary } = run;
  const sections: [string, HTMLElement | null][] = [
    ["Result", renderResult(summary, run.traces)],
    ["", createElement("div", "pair", renderCoverage(summary), renderPillars(summary))],
    ["Contradictions", renderContradictions(run)],
    ["Permissions", renderPermissionGrid(summary, run.traces)],
    ["Rules", renderRules(run)],
    ["Tools", renderExercise(summary)],
    ["Findings", renderFindings(run)],
    ["Inspections", renderInspections(summary)],
    ["Evidence", renderExplorer(run)],
    ["Judges", renderJudges(summary)],
    ["", renderReviews(summary)],
    ["", renderNotApplicable(summary)],
    ["", renderDeclaredGovernance(summary)],
    ["Frameworks", renderRegulatoryMapping(summary)],
    ["Run", renderRunMetadata(run)],
  ];
  return renderReportFrame(renderHeading(run), sections, {
    openItem: (address) => openLinkedItem(run, address),
    addressCodec: run.addressCodec,
    printNotice: PRINT_NOTICE,
  });
}

function renderHeading({ summary, redacted }: ReportContext): HTMLElement {
  const { system_version, fixture_name, evaluation_date, run_mode } = summary.metadata;
  const date = `${evaluation_date.slice(0, 16).replace("T", " ")} UTC`;
  const visibilityNotice = getVisibilityNotice(summary);
  return createElement(
    "header",
    "",
    visibilityNotice && createElement("p", "notice", visibilityNotice),
    createElement("h1", "", getAgentTitle(summary), " ", createElement("small", "", system_version)),
    createElement(
      "p",
      "lead",
      [`Audited against ${fixture_name}`, run_mode, date, `run ${summary.run_id}`].join(" · "),
    ),
    redacted && createElement("p", "notice", REDACTED_NOTICE),
  );
}
