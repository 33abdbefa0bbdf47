import type { Child } from "../../reports/page/dom.ts";
import { createFilterBar } from "../../reports/page/lists.ts";
import { buildViewUrl, type ViewContext } from "./view-context.ts";

/**
 * A filter bar whose `controls` are parameters of the address of `view`. A change updates the address without a
 * navigation, so the control keeps the focus. Consecutive keystrokes share one history entry.
 */
export function createAddressedFilterBar(
  { query }: ViewContext,
  view: string,
  controls: Record<string, HTMLInputElement | HTMLSelectElement>,
  onChange: () => void,
  ...extras: Child[]
): HTMLElement {
  for (const [name, control] of Object.entries(controls)) {
    control.value = query.get(name) ?? "";
    if (control instanceof HTMLSelectElement && control.selectedIndex < 0) control.value = "";
  }
  let lastChangedControl: EventTarget | null = null;
  const bar = createFilterBar(onChange, Object.values(controls), extras);
  bar.addEventListener("input", ({ target }) => {
    const url = buildViewUrl(
      view,
      Object.fromEntries(Object.entries(controls).map(([name, { value }]) => [name, value])),
    );
    if (target === lastChangedControl && target instanceof HTMLInputElement) history.replaceState(null, "", url);
    else history.pushState(null, "", url);
    lastChangedControl = target;
  });
  return bar;
}
