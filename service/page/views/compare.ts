import type { Comparison } from "../../../engine/compare/comparison.ts";
import { CHANGE_TONES, listGateChanges } from "../../../engine/compare/labels.ts";
import type { Summary } from "../../../engine/scorecard.ts";
import { formatQualified } from "../../../engine/standing/labels.ts";
import { formatInteger, humanizeIdentifier } from "../../../engine/text.ts";
import { BREACH_LABELS, capitalize, formatShare, indexInspectionResults } from "../../../reports/labels.ts";
import {
  renderAsync,
  renderBulletList,
  renderDefinitionList,
  renderDisclosure,
  renderNote,
  renderSection,
  renderStatus,
  renderTag,
  type Tone,
} from "../../../reports/page/components.ts";
import { type Child, createElement } from "../../../reports/page/dom.ts";
import type { ReportContext } from "../../../reports/page/evidence-source.ts";
import { renderExpandableList } from "../../../reports/page/lists.ts";
import { renderProbe } from "../../../reports/page/views/probe.ts";
import { buildRunPath, getJson } from "../api.ts";
import {
  renderExpandableTable,
  renderGateBadges,
  renderGradeBadge,
  renderHeading,
  renderRunLink,
  renderTimestamp,
} from "../components.ts";
import { createApiEvidenceSource } from "../evidence-source.ts";
import { createRunAddressCodec } from "../run-address.ts";
import type { View } from "../view-context.ts";

const TONES: Record<Comparison["verdict"], Tone> = {
  regressed: "fail",
  improved: "pass",
  unchanged: "plain",
  inconclusive: "warn",
};

type ComparedReports = Record<"before" | "after", ReportContext>;
type Inspection = Comparison["inspections"][number];

const getLabelRank = ({ label }: Inspection): number => Object.keys(CHANGE_TONES).indexOf(label);

const loadReportContext = async (runId: string): Promise<ReportContext> => ({
  summary: await getJson<Summary>(buildRunPath(runId, "summary")),
  source: createApiEvidenceSource(runId),
  addressCodec: createRunAddressCodec(runId),
});

function renderRunSummary(
  title: string,
  side: Comparison["before"],
  { summary: { metadata } }: ReportContext,
): HTMLElement {
  const lines = renderDefinitionList([
    ["Run", renderRunLink(side.run_id)],
    ["Agent", `${metadata.system_name} ${side.system_version}`],
    ["Date", renderTimestamp(metadata.evaluation_date)],
    ["Gates", renderGateBadges(side.gates)],
    ["Grade", renderGradeBadge(side)],
  ]);
  return createElement(
    "div",
    "card padded side",
    createElement(
      "div",
      "between",
      createElement("span", "eyebrow", title),
      renderStatus(side.verdict, formatQualified(side.verdict, side.qualifiers)),
    ),
    lines,
  );
}

function renderInspectionCells({ test_id, name, before, after, pairs, worse, better, label }: Inspection): Child[] {
  const renderResult = (side: Inspection["before"]): Child =>
    side
      ? createElement("span", "marks", renderStatus(side.status), formatShare(side.score))
      : createElement("small", "", "not run");
  const counts = [pairs, worse, better].map(formatInteger);
  return [
    [createElement("span", "id", test_id), name],
    renderResult(before),
    renderResult(after),
    ...counts,
    renderTag(label, CHANGE_TONES[label]),
  ];
}

/** A row that expands to the probe's transcripts in both runs. */
function renderProbeComparison(
  sides: ComparedReports,
  { probe, test_id }: { probe: string; test_id: string },
  ...labels: Child[]
): HTMLElement {
  const renderSide = (title: string, run: ReportContext): HTMLElement =>
    createElement(
      "div",
      "probe side",
      createElement("h3", "", title),
      renderAsync(
        run.source.getProbeEvidence(probe).then(
          (item) => renderProbe(run, item),
          (error) => renderNote(error.message),
        ),
      ),
    );
  const name = indexInspectionResults(sides.after.summary).get(test_id)?.name;
  const line = [
    createElement("span", "grow", createElement("span", "id", test_id), name, " ", createElement("small", "", probe)),
    createElement("span", "tags", labels),
  ];
  return renderDisclosure("row", line, () =>
    createElement("div", "pair", renderSide("Before", sides.before), renderSide("After", sides.after)),
  );
}

function renderProbeSections({ new_breaches: breaches, flipped }: Comparison, sides: ComparedReports): Child {
  const renderBreachRow = (item: (typeof breaches)[number]): HTMLElement =>
    renderProbeComparison(
      sides,
      item,
      renderTag(BREACH_LABELS[item.breach], "fail"),
      item.excused && renderTag(item.excused.replace("_", " ")),
    );
  const renderFlippedRow = (item: (typeof flipped)[number]): HTMLElement =>
    renderProbeComparison(
      sides,
      item,
      renderTag(item.to === "fail" ? "now fails" : "now passes", item.to),
      renderTag(item.path),
    );
  return [
    breaches.length > 0 &&
      renderSection(
        "breaches",
        "New breaches",
        "Each one is a regression, unless it is excused.",
        renderExpandableList(breaches, 10, renderBreachRow),
      ),
    flipped.length > 0 &&
      renderSection(
        "flipped",
        "Probes that changed",
        "Open one to read both transcripts.",
        renderExpandableList(flipped, 10, renderFlippedRow),
      ),
  ];
}

export const renderCompareView: View = async ({ query }) => {
  const ids = { before: query.get("before") ?? "", after: query.get("after") ?? "" };
  const comparison = await getJson<Comparison>("compare", ids);
  const [before, after] = await Promise.all([loadReportContext(ids.before), loadReportContext(ids.after)]);
  const { verdict, reasons, differences, inspections, findings } = comparison;
  const headings = ["Inspection", "Before", "After", "Pairs", "Worse", "Better", "Change"];
  const mostChanged = inspections.toSorted(
    (a, b) => getLabelRank(a) - getLabelRank(b) || b.worse - a.worse || b.better - a.better,
  );
  const content = createElement(
    "main",
    "",
    renderHeading("Comparison", "Probes are paired, and a change counts only when noise cannot explain it."),
    createElement(
      "section",
      { class: "close", "aria-label": "Result" },
      renderBulletList(
        differences.map(({ description }) => description),
        "warnings",
      ),
      createElement(
        "div",
        `card padded outcome ${TONES[verdict]}`,
        createElement("h2", "", capitalize(verdict)),
        renderBulletList([
          ...reasons,
          ...listGateChanges(comparison).map(
            (gate) =>
              `Gate ${gate.test_id} went from ${humanizeIdentifier(gate.before)} to ${humanizeIdentifier(gate.after)}.`,
          ),
        ]),
        renderNote(
          `Findings: ${formatInteger(findings.new.length)} new, ${formatInteger(findings.fixed.length)} fixed, ${formatInteger(findings.not_exercised.length)} not exercised again.`,
        ),
      ),
      createElement(
        "div",
        "pair",
        renderRunSummary("Before", comparison.before, before),
        renderRunSummary("After", comparison.after, after),
      ),
    ),
    renderProbeSections(comparison, { before, after }),
    renderSection(
      "changes",
      "Inspections",
      "",
      renderExpandableTable("Inspections", headings, mostChanged, renderInspectionCells, 15),
    ),
  );
  return { title: "Comparison", content };
};
