import { getAttackedAgentName } from "../../engine/attack/types.ts";
import { getErrorMessage } from "../../engine/errors.ts";
import { formatCount, formatInteger } from "../../engine/text.ts";
import { isTraceRunName } from "../../engine/traces/trace-run.ts";
import { formatShare } from "../../reports/labels.ts";
import { getStatusTone, renderButton, renderScrollContainer, renderStatus } from "../../reports/page/components.ts";
import { type Child, createElement, createPositionedSpan, replaceChildren } from "../../reports/page/dom.ts";
import { renderExpandableList } from "../../reports/page/lists.ts";
import type { Agent, Run } from "../api/schemas.ts";
import { buildViewUrl } from "./view-context.ts";

export const INITIAL_ROW_COUNT = 50;

/** Only screen readers get these headings. */
const CONTROL_COLUMNS = ["Compare", "Actions"];

export const renderLink = (href: string, ...label: Child[]): HTMLElement => createElement("a", { href }, ...label);
/** The name of a trace run is its fixture's, which has no page. */
export const renderAgentLink = (name: string): Child =>
  isTraceRunName(name) ? name : renderLink(buildViewUrl("agent", { name: getAttackedAgentName(name) ?? name }), name);
export const renderRunLink = (id: string, label: Child = createElement("code", "", id)): HTMLElement =>
  renderLink(buildViewUrl("run", { id }), label);

export const renderError = (error: unknown): HTMLElement =>
  createElement("p", { class: "problem", role: "alert" }, getErrorMessage(error));
export const renderEmptyState = (text: string): HTMLElement => createElement("p", "card padded lead", text);

export const renderHeading = (title: Child, description: Child, ...actions: Child[]): HTMLElement =>
  createElement(
    "header",
    "heading",
    createElement("div", "", createElement("h1", "", title), createElement("p", "lead", description)),
    createElement("div", "actions", actions),
  );

export const renderStatistics = (pairs: [label: string, value: string, tone?: string][]): HTMLElement =>
  createElement(
    "div",
    "card padded figures tally",
    ...pairs.map(([label, value, tone = ""]) => createElement("div", tone, createElement("b", "", value), label)),
  );

/** A button that is disabled while `operation` runs, and shows its error. */
export function renderActionButton(label: string, operation: () => Promise<unknown>): HTMLElement {
  const errorSlot = createElement("span", "");
  const control = renderButton(label, async () => {
    control.disabled = true;
    replaceChildren(errorSlot);
    await operation().catch((error) => replaceChildren(errorSlot, renderError(error)));
    control.disabled = false;
  });
  return createElement("span", "action", control, errorSlot);
}

/** A narrow screen stacks the cells, and shows `data-label` in place of the headings. `key` identifies the row across renders. */
export const renderTableRow = (columnNames: string[], cells: Child[], key = ""): HTMLElement =>
  createElement(
    "tr",
    { "data-key": key },
    ...cells.map((cell, index) => createElement("td", { "data-label": columnNames[index] ?? "" }, cell)),
  );

export function renderTableFrame(label: string, columnNames: string[], rows: HTMLElement): HTMLElement {
  const headings = columnNames.map((text) =>
    createElement(
      "th",
      { scope: "col" },
      CONTROL_COLUMNS.includes(text) ? createElement("span", "unseen", text) : text,
    ),
  );
  return renderScrollContainer(
    label,
    createElement("table", "list", createElement("thead", "", createElement("tr", "", headings)), rows),
  );
}

export function renderExpandableTable<Item>(
  label: string,
  columnNames: string[],
  items: Item[],
  renderCells: (item: Item) => Child[],
  initialCount = INITIAL_ROW_COUNT,
): HTMLElement {
  const rows = createElement("tbody", "");
  return renderExpandableList(
    items,
    initialCount,
    (item) => renderTableRow(columnNames, renderCells(item)),
    rows,
    renderTableFrame(label, columnNames, rows),
  );
}

const DATE_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
export const formatDate = (time: string): string => DATE_FORMAT.format(new Date(time));
export const renderTimestamp = (time: string): HTMLElement =>
  createElement("time", { datetime: time, title: time }, formatDate(time));

export function renderGateBadges(gates: Run["gates"]): Child {
  const badges = Object.entries(gates ?? {}).map(([id, value]) => {
    const badge = renderStatus(value, id);
    badge.role = "img";
    badge.title = `${id}: ${value.replace("_", " ")}`;
    return badge;
  });
  return badges.length > 0 && createElement("span", "marks", badges);
}

export const renderGradeBadge = ({ score, grade, verdict }: Pick<Run, "score" | "grade" | "verdict">): Child =>
  score === null
    ? verdict && createElement("small", "", "no grade")
    : createElement(
        "span",
        "graded",
        createElement("b", `letter ${getStatusTone(verdict ?? "")}`, grade),
        formatShare(score),
      );

export const formatProbeProgress = ({ kind, planned, passed, failed, unscored }: Run): string =>
  kind === "traces"
    ? formatCount(planned, "conversation")
    : planned === 0
      ? "no plan yet"
      : `${formatInteger(passed + failed + unscored)} of ${formatInteger(planned)}`;

export function renderProgressBar({ planned, passed, failed, unscored }: Run): HTMLElement {
  const [passedEnd, failedEnd, completedEnd] = [passed, passed + failed, passed + failed + unscored].map(
    (count) => count / (planned || 1),
  ) as [number, number, number];
  const range = { "aria-valuenow": String(Math.round(completedEnd * 100)), "aria-label": "Probes done" };
  return createElement(
    "div",
    { class: "stack progress", role: "progressbar", ...range },
    createPositionedSpan("pass", 0, passedEnd),
    createPositionedSpan("fail", passedEnd, failedEnd),
    createPositionedSpan("warn", failedEnd, completedEnd),
  );
}

/** One bar of a chart, with `fraction` of the full height. */
export function renderBar(fraction: number, tone: string, title: string, href = ""): HTMLElement {
  const filled = createElement("span", "");
  filled.style.height = `${fraction * 100}%`;
  return createElement(href ? "a" : "span", { class: `bar ${tone}`, title, href }, filled);
}

/** One bar per run. Only a large chart has links, so that a table row does not gain a dozen tab stops. */
export function renderTrendChart(trend: Agent["trend"], size: "small" | "large"): Child {
  const bars = trend.map(({ id, created_at, score, verdict, deleted }) => {
    const title = `${formatDate(created_at)}: ${verdict}, ${score === null ? "no score" : formatShare(score)}${deleted ? " (deleted)" : ""}`;
    return renderBar(
      score ?? 0,
      getStatusTone(verdict ?? ""),
      title,
      size === "large" && !deleted ? buildViewUrl("run", { id }) : "",
    );
  });
  const label = `Scores, oldest first: ${trend.map(({ score }) => formatShare(score)).join(", ")}`;
  return (
    bars.length > 0 &&
    createElement("div", { class: `bars ${size}`, role: size === "small" ? "img" : "group", "aria-label": label }, bars)
  );
}
