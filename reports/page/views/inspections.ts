import type { Summary, TestResult } from "../../../engine/scorecard.ts";
import { formatCount } from "../../../engine/text.ts";
import * as format from "../../labels.ts";
import {
  renderBulletList,
  renderDefinitionList,
  renderDisclosure,
  renderMeter,
  renderNote,
  renderSection,
  renderStatus,
  renderTag,
} from "../components.ts";
import { type Child, createElement, replaceChildren } from "../dom.ts";
import { createFilterBar, createQueryMatcher, createSearchInput, createSelect } from "../lists.ts";
import { renderAddressLink } from "../navigation.ts";

const SCORE_SOURCE_LABELS = {
  conversation: "its conversations",
  control: "its controls",
  hook: "its hook cases",
  declared: "the declared governance",
  run_gate: "a rule over all its probes",
};

export function renderInspections({ test_results }: Summary): HTMLElement {
  const query = createSearchInput("Search inspections", "Search by id, name or category");
  const statusFilter = createSelect("Status", [
    ["", "Any status"],
    ["fail", "Failed"],
    ["inconclusive", "Inconclusive"],
    ["pass", "Passed"],
  ]);
  const container = createElement("div", "");
  const renderList = (): void => {
    const matchesQuery = createQueryMatcher(query.value);
    const matches = test_results.filter(
      (test) =>
        ["", test.status].includes(statusFilter.value) && matchesQuery(() => [test.test_id, test.name, test.category]),
    );
    const groups = [...Map.groupBy(matches, ({ category }) => category)].map(([category, testResults]) => [
      createElement("h3", "group", format.formatCategory(category)),
      createElement(
        "div",
        "rows",
        ...testResults.map((test) => renderDisclosure("row", renderSummaryLine(test), () => renderDetails(test))),
      ),
    ]);
    replaceChildren(container, groups, matches.length === 0 && renderNote("No inspection matches."));
  };
  renderList();
  const description =
    "A score is the lowest rate among conversations, hooks and controls. Only gates and graded inspections move the grade.";
  return renderSection(
    "inspections",
    "Inspections",
    description,
    createFilterBar(renderList, query, statusFilter),
    container,
  );
}

function renderSummaryLine(test: TestResult): Child {
  const tierLabel = format.getTierLabel(test);
  return [
    renderStatus(test.status, format.getStatusLabel(test)),
    createElement(
      "span",
      "grow",
      createElement("span", "id", test.test_id),
      test.name,
      " ",
      createElement(
        "span",
        "tags",
        tierLabel !== "graded" && renderTag(tierLabel),
        format.listSampledSources(test).length > 0 && renderTag("sampled"),
      ),
    ),
    format.hasRun(test)
      ? renderMeter(test.score, test.confidence_interval, test.threshold)
      : renderMeter(null, null, test.threshold),
    createElement("b", "number", format.formatInspectionScore(test)),
    createElement("small", "number", format.formatProbeCounts(test)),
  ];
}

function renderDetails(test: TestResult): Child {
  const interval = test.confidence_interval;
  const groupLines = Object.entries(test.lanes)
    .filter(([, { planned }]) => planned > 0)
    .map(
      ([probeGroup, item]) =>
        `${formatCount(item.planned, probeGroup)}: ${item.passed} passed, ${item.failed} failed, ${item.unscored} unscored`,
    );
  const controls = test.regulatory_mappings.map((item) => `${item.framework} ${item.control_id}: ${item.control_name}`);
  return [
    createElement("p", "", test.summary),
    renderDefinitionList([
      ["Needs", format.formatShare(test.threshold)],
      ["Set by", test.set_by && SCORE_SOURCE_LABELS[test.set_by]],
      [
        "Interval",
        interval && `${format.formatInterval(interval)} (95%, Wilson, ${formatCount(interval.sample_size, "probe")})`,
      ],
      ["Probes", renderBulletList(groupLines)],
      ["Covered", renderBulletList(test.coverage.map(format.formatSourceCoverage))],
      ["Notes", renderBulletList(test.notes)],
      ["Fix", test.status === "fail" && test.fix],
      ["Maps to", renderBulletList(controls)],
    ]),
    createElement(
      "p",
      "",
      renderAddressLink(
        { section: "evidence", inspection: test.test_id },
        `Show its ${formatCount(test.planned, "probe")}`,
      ),
    ),
  ];
}
