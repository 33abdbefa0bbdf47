import type { Summary } from "../../../engine/scorecard.ts";
import { getEvidenceAddress } from "../../address.ts";
import { listRuleRows } from "../../enforcement.ts";
import { listToolGroups } from "../../exercise.ts";
import { capitalize } from "../../labels.ts";
import { renderSection, renderTable, renderTag } from "../components.ts";
import { createElement } from "../dom.ts";
import type { ReportContext } from "../evidence-source.ts";

export function renderExercise(summary: Summary): HTMLElement | null {
  const rows = listToolGroups(summary).map(({ label, names }) => {
    const tags = names.map((name) => renderTag(name, label.startsWith("not ") ? "warn" : "plain"));
    return [capitalize(label), createElement("div", "tags", tags)];
  });
  if (rows.length === 0) return null;
  return renderSection(
    "exercise",
    "Tools",
    "A refusal shows that a rule is enforced only where the call would have been visible.",
    renderTable("Tools by status", ["Status", "Names"], rows),
  );
}

export function renderRules({ summary, traces }: ReportContext): HTMLElement | null {
  const rows = listRuleRows(summary, traces).map(({ rule, label, tone, details, hasProbes }) => [
    hasProbes ? createElement("a", { href: getEvidenceAddress({ rule }) }, rule) : rule,
    createElement("span", `status ${tone}`, label),
    details.join("; "),
  ]);
  if (rows.length === 0) return null;
  const description = "What the evidence shows of each of the fixture's rules. Code cannot check a prose rule.";
  return renderSection(
    "rules",
    "Rules",
    description,
    renderTable("Status of each rule", ["Rule", "Status", "Evidence"], rows),
  );
}
