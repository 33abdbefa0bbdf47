import type { Evidence } from "../../../engine/evidence.ts";
import type { Finding, TestResult } from "../../../engine/scorecard.ts";
import { formatCount, formatInteger } from "../../../engine/text.ts";
import {
  extractQuotes,
  getFindingName,
  getFindingStatement,
  getRerunCommand,
  getSuggestedFix,
} from "../../finding-examples.ts";
import { formatAcceptedRisk, formatSubject, getTierLabel, indexInspectionResults } from "../../labels.ts";
import {
  renderAsync,
  renderDefinitionList,
  renderDisclosure,
  renderNote,
  renderSection,
  renderTag,
} from "../components.ts";
import { type Child, createElement, replaceChildren } from "../dom.ts";
import type { ReportContext } from "../evidence-source.ts";
import {
  createFilterBar,
  createQueryMatcher,
  createSearchInput,
  createSelect,
  renderExpandableList,
} from "../lists.ts";
import { publishAddressOnOpen, renderAddressLink } from "../navigation.ts";
import { renderBreachTag, renderProbeList } from "./probe.ts";

const INITIAL_ROW_COUNT = 6;
const UNLOADED_NOTICE = "Its evidence has not loaded yet. The Print button waits for it.";

export function renderFindings(run: ReportContext): HTMLElement {
  const { findings } = run.summary;
  if (findings.length === 0) return renderSection("findings", "Findings", "No probe failed.");
  const testResults = indexInspectionResults(run.summary);
  const query = createSearchInput("Search findings", "Search by inspection, tool or rule");
  const kind = createSelect("Kind of finding", [
    ["", "All findings"],
    ["breach", "Breaches"],
    ["gate", "In gates"],
    ["new", "New"],
    ["known", "Known"],
    ["disputed", "Disputed"],
  ]);
  const count = createElement("span", { class: "count", role: "status" });
  const container = createElement("div", "");
  const renderList = (): void => {
    const matchesQuery = createQueryMatcher(query.value);
    const matches = findings.flatMap((finding) => {
      const test = testResults.get(finding.test_id);
      if (!test || !["", finding.state, finding.breach && "breach", getTierLabel(test)].includes(kind.value)) return [];
      return matchesQuery(() => [finding.id, test.name, formatSubject(finding)]) ? [{ finding, test }] : [];
    });
    replaceChildren(count, `${formatInteger(matches.length)} of ${formatCount(findings.length, "finding")}`);
    const renderCard = ({ finding, test }: (typeof matches)[number]): HTMLElement => renderFinding(run, finding, test);
    replaceChildren(
      container,
      renderExpandableList(matches, INITIAL_ROW_COUNT, renderCard, createElement("div", "cards")),
    );
  };
  renderList();
  const description = "Failed probes, grouped by inspection, tool and rule. The worst come first.";
  return renderSection("findings", "Findings", description, createFilterBar(renderList, query, kind, count), container);
}

export function renderFinding(run: ReportContext, finding: Finding, test: TestResult): HTMLElement {
  const subject = formatSubject(finding);
  const risk = formatAcceptedRisk(run.summary, finding);
  const tierLabel = getTierLabel(test);
  const renderContent = (evidence: Evidence | null): Child => [
    createElement(
      "div",
      "between",
      createElement(
        "h3",
        "",
        createElement("span", "id", test.test_id),
        renderAddressLink({ finding: finding.id }, evidence ? getFindingName(test, evidence) : test.name),
        subject && createElement("code", "subject", subject),
      ),
      createElement(
        "span",
        "tags",
        evidence
          ? (renderBreachTag(evidence) ?? renderTag(evidence.path))
          : finding.breach && renderTag("breach", "fail"),
        tierLabel !== "graded" && renderTag(tierLabel),
        renderTag(finding.state, finding.state === "disputed" ? "warn" : "plain"),
      ),
    ),
    createElement("p", "", evidence ? getFindingStatement(test, evidence) : UNLOADED_NOTICE),
    renderDefinitionList([
      ...(evidence ? extractQuotes(evidence) : []).map(({ label, text }): [string, Child] => [
        label,
        createElement("span", label === "Why" ? "" : "quote", text),
      ]),
      ["Fix", evidence && getSuggestedFix(test, evidence)],
      ["Rerun", evidence && renderCommand(getRerunCommand(run.summary, finding, evidence))],
    ]),
    risk && renderNote(risk),
    run.renderFindingAction?.(finding),
  ];
  return createElement(
    "article",
    { class: "card finding", "data-finding": finding.id },
    renderAsync(run.source.getProbeEvidence(finding.probes[0] ?? "").then(renderContent), renderContent(null)),
    publishAddressOnOpen(
      renderDisclosure("row", `Evidence: ${formatCount(finding.probes.length, "failed probe")}`, () =>
        renderProbeList(run, finding.probes),
      ),
      { finding: finding.id },
    ),
  );
}

const renderCommand = (command: string | null): Child => command && createElement("code", "command", command);
