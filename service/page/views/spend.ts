import { formatCount, formatInteger } from "../../../engine/text.ts";
import { renderNote, renderSection } from "../../../reports/page/components.ts";
import { type Child, createElement } from "../../../reports/page/dom.ts";
import type { Spend, SpendTotals } from "../../api/schemas.ts";
import { getJson } from "../api.ts";
import {
  renderAgentLink,
  renderBar,
  renderEmptyState,
  renderExpandableTable,
  renderHeading,
  renderStatistics,
} from "../components.ts";
import { buildViewUrl, type View } from "../view-context.ts";

const CURRENCY_FORMAT = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
const MONTH_FORMAT = new Intl.DateTimeFormat("en-US", { month: "long", year: "numeric", timeZone: "UTC" });

/** An unknown price is never shown as nothing spent. */
function formatSpend({ cost, unpriced_calls }: SpendTotals): string {
  if (unpriced_calls > 0) return cost > 0 ? `over ${CURRENCY_FORMAT.format(cost)}` : "price unknown";
  return cost > 0 && cost < 0.01 ? "under $0.01" : CURRENCY_FORMAT.format(cost);
}

const formatUnsettled = ({ unsettled_cost }: SpendTotals): string =>
  `up to ${CURRENCY_FORMAT.format(Math.ceil(unsettled_cost * 100) / 100)}`;

function renderMonthLink(month: string, monthOffset: number, renderLabel: string): HTMLElement {
  const date = new Date(month);
  date.setUTCMonth(date.getUTCMonth() + monthOffset);
  return createElement(
    "a",
    { class: "button", href: buildViewUrl("spend", { month: date.toISOString().slice(0, 7) }) },
    renderLabel,
  );
}

function renderDailyChart({ days, total }: Spend): HTMLElement {
  const measure = total.cost > 0 ? "cost" : "calls";
  const maxValue = Math.max(...days.map((day) => day[measure]));
  const bars = days.map((item) =>
    renderBar(
      item[measure] / maxValue,
      "amount",
      `${item.day}: ${formatSpend(item)}, ${formatCount(item.calls, "call")}`,
    ),
  );
  const scaleLabel = `The tallest bar is ${measure === "cost" ? formatSpend({ ...total, cost: maxValue, unpriced_calls: 0 }) : formatCount(maxValue, "call")}.`;
  const chart = createElement("div", { class: "bars large", role: "img", "aria-label": scaleLabel }, bars);
  const axisLabels = [days[0], days.at(-1)].map((item) => createElement("small", "", item?.day));
  return renderSection(
    "days",
    "By day",
    scaleLabel,
    createElement("div", "card padded", chart, createElement("div", "between", axisLabels)),
  );
}

function renderSpendTable(kind: string, rows: Spend["agents"], renderLabel: (name: string) => Child): HTMLElement {
  const headings = [kind, "Cost", "Calls", "Tokens in", "Tokens out"];
  const renderCells = (item: Spend["agents"][number]): Child[] => [
    renderLabel(item.name),
    [
      formatSpend(item),
      item.unsettled_cost > 0 && createElement("small", "under", `${formatUnsettled(item)} unsettled`),
    ],
    ...[item.calls, item.input_tokens, item.output_tokens].map(formatInteger),
  ];
  const title = `By ${kind.toLowerCase()}`;
  return renderSection(
    `${kind.toLowerCase()}-spend`,
    title,
    "",
    createElement("div", "amounts", renderExpandableTable(title, headings, rows, renderCells, 15)),
  );
}

export const renderSpendView: View = async ({ query }) => {
  const spend = await getJson<Spend>("spend", { month: query.get("month") });
  const { month, total } = spend;
  const description = `${MONTH_FORMAT.format(new Date(month))}. A run counts on the day it began, in UTC.`;
  const nextMonthLink = month < new Date().toISOString().slice(0, 7) && renderMonthLink(month, 1, "Next month");
  const totals = renderStatistics([
    ["Cost", formatSpend(total)],
    ...(total.unsettled_cost > 0 ? [["Unsettled", formatUnsettled(total)] as [string, string]] : []),
    ["Calls", formatInteger(total.calls)],
    ["Calls with no known price", formatInteger(total.unpriced_calls)],
    ["Tokens in", formatInteger(total.input_tokens)],
    ["Tokens out", formatInteger(total.output_tokens)],
  ]);
  const content = createElement(
    "main",
    "",
    renderHeading("Spend", description, renderMonthLink(month, -1, "Previous month"), nextMonthLink),
    createElement("div", "totals", total.calls > 0 ? totals : renderEmptyState("No calls were made in this month.")),
    total.unsettled_cost > 0 &&
      renderNote(
        "Unsettled: reserved for calls that are in flight or were cut off, whose bill Remit has not seen. It is not in the cost.",
      ),
    total.calls > 0 && [
      renderDailyChart(spend),
      renderSpendTable("Agent", spend.agents, renderAgentLink),
      renderSpendTable("Endpoint", spend.endpoints, String),
    ],
  );
  return { title: "Spend", content };
};
