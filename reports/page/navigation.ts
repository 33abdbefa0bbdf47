import { type Address, buildAddress, parseAddress } from "../address.ts";
import { type Child, createElement, replaceChildren } from "./dom.ts";

/** Converts between addresses and the URL fragments of the page that hosts the report. */
export interface AddressCodec {
  format(address: Address): string;
  /** Null when `fragment` is outside the report. */
  parse(fragment: string): Address | null;
}

/** Opens the item that `address` names in place and returns it, or else renders it. Null when it names no item. */
export type ItemOpener = (address: Address) => HTMLElement | null;

const FILE_CODEC: AddressCodec = { format: buildAddress, parse: parseAddress };

/** Adds what the user has opened or filtered in `origin` to the history. */
export const publishAddress = (origin: Element, address: Address): void =>
  void origin.dispatchEvent(new CustomEvent("addresschange", { bubbles: true, detail: address }));

export function publishAddressOnOpen(details: HTMLDetailsElement, address: Address): HTMLDetailsElement {
  // `toggle` also fires for a row that code opens.
  details.firstElementChild?.addEventListener("click", () => details.open || publishAddress(details, address));
  return details;
}

/** `codec` is needed only for a link that is rendered outside a report. */
export const renderAddressLink = (address: Address, label: Child, className = "", codec = FILE_CODEC): HTMLElement =>
  createElement("a", { class: className, href: codec.format(address) }, label);

export const renderMissingItem = (name: string): HTMLElement =>
  createElement("p", { class: "problem", role: "alert" }, `This report has no ${name}.`);

function focusTarget(target: HTMLElement): void {
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
  target.scrollIntoView();
}

/** Views link to the fragments of report.html. A host page has other fragments, which must survive "Copy link". */
export function rewriteLinks(report: HTMLElement, codec: AddressCodec): void {
  const rewrite = (): void => {
    for (const link of report.querySelectorAll<HTMLAnchorElement>('a[href^="#"]:not([href^="#/"])'))
      link.href = codec.format(parseAddress(link.hash));
  };
  new MutationObserver(rewrite).observe(report, { childList: true, subtree: true });
  rewrite();
}

/** Keeps `report` and the URL in step. An item that is not on the page is rendered into `linkTarget`. */
export function connectNavigation(
  report: HTMLElement,
  linkTarget: HTMLElement,
  openItem: ItemOpener,
  codec = FILE_CODEC,
): void {
  function openLocation(): void {
    const address = codec.parse(location.hash) ?? {};
    const { section: sectionId } = address;
    const section = sectionId ? report.querySelector<HTMLElement>(`#${CSS.escape(sectionId)}`) : null;
    const filterScope = Object.keys(address).length === 0 ? report : section;
    replaceChildren(linkTarget);
    for (const bar of filterScope?.querySelectorAll(".filters") ?? [])
      bar.dispatchEvent(new CustomEvent("addressopen", { detail: address }));
    const target = sectionId ? (section ?? renderMissingItem(`section ${sectionId}`)) : openItem(address);
    if (!target) return;
    if (!target.isConnected) replaceChildren(linkTarget, target);
    focusTarget(target);
  }

  function onHashChange(): void {
    if (!report.isConnected) removeEventListener("hashchange", onHashChange);
    else if (codec.parse(location.hash)) openLocation();
  }

  report.addEventListener("addresschange", (event) => {
    const address = (event as CustomEvent<Address>).detail;
    const current = codec.parse(location.hash) ?? {};
    const isSameFilter = codec.format({ ...current, q: "" }) === codec.format({ ...address, q: "" });
    // The keystrokes of one search are one history entry.
    const method = isSameFilter && (current.q || !address.q) ? "replaceState" : "pushState";
    history[method](null, "", codec.format(address));
  });
  // A link to the current URL fires no `hashchange`.
  report.addEventListener("click", ({ target }) => {
    if ((target as Element).closest("a")?.href === location.href) openLocation();
  });
  if (codec !== FILE_CODEC) rewriteLinks(report, codec);
  // The caller inserts `report` before the next frame.
  requestAnimationFrame(() => {
    addEventListener("hashchange", onHashChange);
    if (Object.keys(codec.parse(location.hash) ?? {}).length > 0) openLocation();
  });
}
