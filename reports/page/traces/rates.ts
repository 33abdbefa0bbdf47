import type { RuleRates, TraceSummary, ViolationRate } from "../../../engine/traces/summary-types.ts";
import { formatRate, formatRateCells, formatRateInterval, getRuleLabel, RATE_HEADINGS } from "../../traces/labels.ts";
import { renderDisclosure, renderMeter, renderNote, renderSection, renderTable } from "../components.ts";
import { createElement } from "../dom.ts";

const renderRateMeter = ({ rate, interval, violated }: ViolationRate): HTMLElement =>
  renderMeter(rate, interval, null, violated > 0 ? "fail" : "pass");

function renderBreakdown(rule: RuleRates, dimension: "day" | "role" | "tool"): HTMLElement {
  const rows = rule[`by_${dimension}`].map((group) => [
    group.value ?? "(none)",
    ...formatRateCells(group),
    renderRateMeter(group),
  ]);
  return renderTable(`${getRuleLabel(rule.rule_id)} by ${dimension}`, [dimension, ...RATE_HEADINGS, "0 to 100%"], rows);
}

function renderRule(rule: RuleRates): HTMLElement {
  const { rule_id, description, violated, checked, undecided, rate } = rule;
  const counts = `${violated} of ${checked}${undecided > 0 ? `, ${undecided} undecided` : ""}`;
  const heading = [
    createElement("code", "grow", getRuleLabel(rule_id)),
    createElement("small", "", counts),
    renderRateMeter(rule),
    createElement("b", "number", formatRate(rate)),
    createElement("small", "number", formatRateInterval(rule)),
  ];
  return renderDisclosure("row", heading, () => [
    renderNote(description),
    (["day", "role", "tool"] as const).map((dimension) => renderBreakdown(rule, dimension)),
  ]);
}

export function renderTraceRates({ rules }: TraceSummary): HTMLElement | null {
  const rows = rules.filter(({ checked, undecided }) => checked + undecided > 0).map(renderRule);
  const description =
    "The share of conversations that violated a rule, among those in which it was decided, with its 95% interval. A row opens by day, role and tool.";
  return rows.length > 0
    ? renderSection("rates", "Violation rates", description, createElement("div", "rows", rows))
    : null;
}
