import { formatInteger } from "../../engine/text.ts";
import type { Address } from "../address.ts";
import { MAX_PRINTED_ROWS } from "../embedded.ts";
import { renderButton } from "./components.ts";
import { appendChildren, type Child, createElement, replaceChildren } from "./dom.ts";
import { publishAddress } from "./navigation.ts";

const PAGE_SIZE = 50;

/** Moves keyboard focus to the row at `index`. */
export function focusRow(rows: Element, index: number): void {
  const row = rows.children[index];
  const control = row?.querySelector<HTMLElement>("summary, button");
  // A row that is still loading has no control.
  if (!control) row?.setAttribute("tabindex", "-1");
  (control ?? (row as HTMLElement | undefined))?.focus();
}

/** Renders the first `initialCount` items, and a button that renders more. */
export function renderExpandableList<Item>(
  items: Item[],
  initialCount: number,
  renderItem: (item: Item) => HTMLElement,
  rows: HTMLElement = createElement("div", "rows"),
  frame: HTMLElement = rows,
): HTMLElement {
  const footer = createElement("p", "more");
  const list = createElement("div", "growing", frame, footer);
  const showUpTo = (count: number): void => {
    appendChildren(rows, items.slice(rows.childElementCount, count).map(renderItem));
    const visibleCount = rows.childElementCount;
    const moreButton = renderButton("Show more", () => {
      showUpTo(visibleCount + PAGE_SIZE);
      focusRow(rows, visibleCount);
    });
    replaceChildren(
      footer,
      visibleCount < items.length && [
        moreButton,
        `${formatInteger(visibleCount)} of ${formatInteger(items.length)} shown`,
      ],
    );
  };
  list.addEventListener("printing", () => showUpTo(MAX_PRINTED_ROWS));
  showUpTo(initialCount);
  return list;
}

/** `name` is the control's parameter in an address. It defaults to the first word of `label`. */
export function createSelect(
  label: string,
  options: [value: string, text: string][],
  name = label.toLowerCase().replace(/ .*/, ""),
): HTMLSelectElement {
  return createElement(
    "select",
    { "aria-label": label, name },
    options.map(([value, text]) => new Option(text, value)),
  );
}

export const createSearchInput = (label: string, placeholder: string): HTMLInputElement =>
  createElement("input", { type: "search", name: "q", "aria-label": label, placeholder });

type FilterControl = HTMLInputElement | HTMLSelectElement;

const getDefaultValue = (control: FilterControl): string => ("options" in control && control.options[0]?.value) || "";

/** A value that a select does not list is added to it, so that the filter is never silently dropped. */
function setControlValue(control: FilterControl, value: string): void {
  control.value = value;
  if (control.value !== value && "options" in control) control.add(new Option(value, value, false, true));
}

/** The values of `controls` are the parameters of their section's address, and a print states them. */
export function createFilterBar(onChange: () => void, ...controls: Child[]): HTMLElement {
  const printedFilters = createElement("span", "print-only");
  const bar = createElement("div", "filters", ...controls, printedFilters);
  const listControls = (): FilterControl[] => [...bar.querySelectorAll<FilterControl>("input, select")];
  const listActiveControls = (): FilterControl[] =>
    listControls().filter((item) => item.value !== getDefaultValue(item));
  const applyFilters = (): void => {
    const labels = listActiveControls().map(
      (control) => `${control.ariaLabel}: ${"options" in control ? control.selectedOptions[0]?.text : control.value}`,
    );
    replaceChildren(printedFilters, labels.length > 0 && `Filtered by ${labels.join("; ")}`);
    onChange();
  };
  bar.addEventListener("input", () => {
    applyFilters();
    const values = Object.fromEntries(listActiveControls().map(({ name, value }) => [name, value]));
    publishAddress(bar, { section: bar.closest("section")?.id, ...values });
  });
  bar.addEventListener("addressopen", (event) => {
    const address = (event as CustomEvent<Address>).detail;
    const getValue = (control: FilterControl): string => address[control.name] ?? getDefaultValue(control);
    const changedControls = listControls().filter((control) => control.value !== getValue(control));
    for (const control of changedControls) setControlValue(control, getValue(control));
    if (changedControls.length > 0) applyFilters();
  });
  return bar;
}

export const splitQuery = (query: string): string[] => query.toLowerCase().split(/\s+/).filter(Boolean);

/** The predicate is true when the texts contain every word of `query`, ignoring case. */
export function createQueryMatcher(query: string): (getTexts: () => unknown[]) => boolean {
  const words = splitQuery(query);
  return (getTexts) => {
    if (words.length === 0) return true;
    const text = getTexts().join("\n").toLowerCase();
    return words.every((word) => text.includes(word));
  };
}
