import { type Child, replaceChildren } from "../../reports/page/dom.ts";

const FOCUSABLE_SELECTOR = "a, button, input, select, [tabindex]";

/** Identifies a control across renders. `data-key` is set on the rows of a list that refreshes. */
const getControlKey = (control: Element): string =>
  JSON.stringify([
    control.closest("[data-key]")?.getAttribute("data-key"),
    control.ariaLabel ?? control.getAttribute("href") ?? control.textContent,
  ]);

/** As `replaceChildren`, but a control that had the focus and is rendered again keeps it. */
export function replaceKeepingFocus(container: Element, ...children: Child[]): void {
  const { activeElement } = document;
  const focusedKey = activeElement && container.contains(activeElement) && getControlKey(activeElement);
  replaceChildren(container, ...children);
  if (!focusedKey) return;
  [...container.querySelectorAll<HTMLElement>(FOCUSABLE_SELECTOR)]
    .find((control) => getControlKey(control) === focusedKey)
    ?.focus({ preventScroll: true });
}
