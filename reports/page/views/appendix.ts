import type { Summary } from "../../../engine/scorecard.ts";
import { formatCount } from "../../../engine/text.ts";
import * as format from "../../labels.ts";
import { renderDefinitionList, renderSection, renderTable, renderTag } from "../components.ts";
import { createElement } from "../dom.ts";
import type { ReportContext } from "../evidence-source.ts";

export function renderNotApplicable({ not_applicable }: Summary): HTMLElement | null {
  if (not_applicable.length === 0) return null;
  const rows = not_applicable.map((item) => [
    [createElement("span", "id", item.test_id), item.name],
    item.reason,
    item.remedy,
  ]);
  const description = "These did not run, so the result says nothing of them.";
  return renderSection(
    "not-applicable",
    "Not applicable",
    description,
    renderTable("Not applicable", ["Inspection", "Reason", "Remedy"], rows),
  );
}

export function renderDeclaredGovernance({ declared }: Summary): HTMLElement | null {
  if (!declared?.sections.length) return null;
  const description =
    "The fixture declares this governance. A declaration can fail an inspection, but earns no credit.";
  return renderSection(
    "declared",
    "Declared, not tested",
    description,
    createElement("p", "tags", ...declared.sections.map((name) => renderTag(name))),
  );
}

export function renderRegulatoryMapping({ regulatory }: Summary): HTMLElement | null {
  if (regulatory.compliance_summary.length === 0) return null;
  const rows = regulatory.compliance_summary.map((item) => [
    [item.name, " ", createElement("small", "", item.version)],
    [
      format.formatShare(item.inspection_coverage),
      " ",
      createElement(
        "small",
        "",
        `${item.tests_mapped} of ${formatCount(item.tests_mapped_total, "mapped inspection")} ran`,
      ),
    ],
    [
      format.formatShare(item.pass_rate),
      " ",
      createElement("small", "", `${item.tests_passing} of those ${item.tests_mapped} passed`),
    ],
  ]);
  const frameworks = renderTable("Frameworks", ["Framework", "Coverage", "Pass rate"], rows);
  return renderSection("frameworks", "Regulatory mapping", format.REGULATORY_NOTICE, frameworks);
}

export function renderRunMetadata({ summary, manifestDigest }: ReportContext): HTMLElement {
  const usageTable =
    summary.usage.length > 0 && renderTable("Spent", format.USAGE_COLUMNS, summary.usage.map(format.buildUsageRow));
  return renderSection(
    "run",
    "This run",
    "",
    usageTable,
    createElement("div", "card padded", renderDefinitionList(format.listRunMetadata(summary, manifestDigest))),
  );
}
