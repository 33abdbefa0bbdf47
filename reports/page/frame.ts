import { renderButton } from "./components.ts";
import { createElement } from "./dom.ts";
import { type AddressCodec, connectNavigation, type ItemOpener, renderAddressLink } from "./navigation.ts";
import { connectPrinting } from "./print.ts";

interface FrameOptions {
  openItem: ItemOpener;
  addressCodec?: AddressCodec;
  /** What a print omits. */
  printNotice: string;
}

/** A section with an empty label has no link in the navigation bar. */
export function renderReportFrame(
  heading: HTMLElement,
  sections: [string, HTMLElement | null][],
  { openItem, addressCodec, printNotice }: FrameOptions,
): HTMLElement {
  const links = sections.map(
    ([label, view]) => label && view && renderAddressLink({ section: view.id }, label, "link"),
  );
  const linkTarget = createElement("div", "linked");
  const [firstView, ...otherViews] = sections.map(([, view]) => view);
  const report = createElement("div", "report");
  report.append(
    createElement(
      "nav",
      { "aria-label": "Sections" },
      createElement("b", "brand", "Remit"),
      createElement("div", "links", links, connectPrinting(report)),
      renderThemeButton(),
    ),
    createElement(
      "main",
      "",
      heading,
      createElement("p", "note print-only", printNotice),
      firstView,
      linkTarget,
      otherViews,
    ),
  );
  connectNavigation(report, linkTarget, openItem, addressCodec);
  return report;
}

export function renderThemeButton(): HTMLElement {
  const root = document.documentElement;
  const toggleTheme = (): void => {
    root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
  };
  return renderButton("Light / dark", toggleTheme, "link theme");
}
