import { formatCount } from "../../engine/text.ts";
import { renderButton, renderNote, waitForAsyncContent } from "./components.ts";
import { createElement, replaceChildren } from "./dom.ts";

const MAX_PRINTED_PAGES = 10;

/** On paper, every one of `pages` replaces `currentPage`. `noun` names an item. */
export function renderAllPagesInPrint<Item>(
  currentPage: HTMLElement,
  pages: Item[][],
  renderPage: (items: Item[]) => HTMLElement,
  noun: string,
): HTMLElement {
  if (pages.length < 2) return currentPage;
  const printedPages = createElement("div", "print-only");
  const pager = createElement("div", "paged", createElement("div", "screen-only", currentPage), printedPages);
  const omittedCount = pages.slice(MAX_PRINTED_PAGES).flat().length;
  const notice = omittedCount > 0 && renderNote(`This print omits ${formatCount(omittedCount, `more ${noun}`)}.`);
  pager.addEventListener(
    "printing",
    () => replaceChildren(printedPages, pages.slice(0, MAX_PRINTED_PAGES).map(renderPage), notice),
    { once: true },
  );
  return pager;
}

function expandForPrint(report: Element): void {
  // A pager renders the lists of its other pages, so it precedes them.
  for (const selector of [".paged", ".growing"])
    for (const list of report.querySelectorAll(selector)) list.dispatchEvent(new Event("printing"));
}

/** Expands the lists of `report` before any print. The button also waits for the evidence that they load. */
export function connectPrinting(report: HTMLElement): HTMLElement {
  const onPrint = (): void =>
    report.isConnected ? expandForPrint(report) : removeEventListener("beforeprint", onPrint);
  addEventListener("beforeprint", onPrint);
  const printWhenLoaded = async (): Promise<void> => {
    expandForPrint(report);
    await waitForAsyncContent();
    print();
  };
  return renderButton("Print", printWhenLoaded, "link");
}
