import { appendChildren, type Child, createElement, createPositionedSpan, replaceChildren } from "./dom.ts";

export type Tone = "pass" | "fail" | "warn" | "plain";

export function getStatusTone(value: string): Tone {
  if (value === "pass" || value === "fail") return value;
  return value.startsWith("not_") ? "plain" : "warn";
}

export const renderTag = (text: string, tone: Tone = "plain"): HTMLElement =>
  createElement("span", `tag ${tone}`, text);

/** The style adds a symbol, so that the status does not depend on colour alone. */
export const renderStatus = (value: string, label = value): HTMLElement =>
  createElement("span", `status ${getStatusTone(value)}`, label);

export const renderNote = (...children: Child[]): HTMLElement => createElement("p", "note", ...children);

export const renderBulletList = (lines: string[], className = ""): Child =>
  lines.length > 0 &&
  createElement(
    "ul",
    className,
    lines.map((line) => createElement("li", "", line)),
  );

export function renderSection(id: string, title: string, description: string, ...children: Child[]): HTMLElement {
  const heading = createElement("h2", { id: `${id}-title` }, title);
  return createElement(
    "section",
    { id, "aria-labelledby": heading.id },
    heading,
    description && createElement("p", "lead", description),
    ...children,
  );
}

export function renderButton(label: Child, onClick: () => void, className = "button"): HTMLButtonElement {
  const element = createElement("button", { type: "button", class: className }, label);
  element.addEventListener("click", onClick);
  return element;
}

/** Wraps a wide table in a focusable scroll container. */
export const renderScrollContainer = (label: string, tableElement: HTMLElement): HTMLElement =>
  createElement("div", { class: "card scroll", role: "group", "aria-label": label, tabindex: "0" }, tableElement);

export function renderTable(label: string, columnNames: string[], rows: Child[][]): HTMLElement {
  const headings = columnNames.map((text) => createElement("th", { scope: "col" }, text));
  const renderRow = (cells: Child[]): HTMLElement =>
    createElement("tr", "", ...cells.map((cell) => createElement("td", "", cell)));
  return renderScrollContainer(
    label,
    createElement(
      "table",
      "",
      createElement("thead", "", createElement("tr", "", headings)),
      createElement("tbody", "", rows.map(renderRow)),
    ),
  );
}

export function renderDefinitionList(pairs: [string, Child][]): HTMLElement {
  const nonEmptyPairs = pairs.filter(([, value]) => value);
  return createElement(
    "dl",
    "facts",
    ...nonEmptyPairs.map(([term, value]) => [createElement("dt", "", term), createElement("dd", "", value)]),
  );
}

/** Shows `score` on a scale from 0 to 1, with its confidence interval and `threshold`. */
export function renderMeter(
  score: number | null,
  interval: { lower: number; upper: number } | null,
  threshold: number | null,
  tone: Tone = score !== null && score < (threshold ?? 0) ? "fail" : "pass",
): HTMLElement {
  return createElement(
    "span",
    { class: `meter ${tone}`, "aria-hidden": "true" },
    interval && createPositionedSpan("range", interval.lower, interval.upper),
    threshold !== null && createPositionedSpan("mark", threshold),
    score !== null && createPositionedSpan("point", score),
  );
}

/** `renderBody` is called when the element is first opened. */
export function renderDisclosure(className: string, summary: Child, renderBody: () => Child): HTMLDetailsElement {
  const details = createElement("details", className, createElement("summary", "", summary));
  details.addEventListener("toggle", () => appendChildren(details, createElement("div", "body", renderBody())), {
    once: true,
  });
  return details;
}

export const renderEvidenceError = (error: unknown): HTMLElement =>
  createElement("p", { class: "problem", role: "alert" }, `The evidence could not be read. ${String(error)}`);

const pendingContent = new Set<Promise<unknown>>();

export const waitForAsyncContent = (): Promise<unknown> => Promise.all(pendingContent);

/** Shows `placeholder` until `content` settles. */
export function renderAsync(content: Promise<Child>, placeholder: Child = renderNote("Reading…")): HTMLElement {
  const container = createElement("div", "later", placeholder);
  const rendered = content.then(
    (child) => replaceChildren(container, child),
    (error) => replaceChildren(container, renderEvidenceError(error)),
  );
  pendingContent.add(rendered);
  void rendered.then(() => pendingContent.delete(rendered));
  return container;
}
