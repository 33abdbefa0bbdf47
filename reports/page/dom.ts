import { escapeControlCharacters } from "../../engine/text.ts";

export type Child = Node | string | false | null | undefined | Child[];

const RTL = String.raw`[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}]`;
const STARTS_RIGHT_TO_LEFT = new RegExp(String.raw`^\P{L}{0,200}${RTL}`, "u");
/** Ends at a quotation mark, so that the strings of a JSON text stay apart. */
const RIGHT_TO_LEFT_PASSAGE = new RegExp(String.raw`(${RTL}(?:[^"\n]*${RTL})?)`, "u");

/** In left-to-right text, a Latin id inside a right-to-left passage would swap the clauses around it. */
function toTextNodes(text: string): Node[] {
  const parts = STARTS_RIGHT_TO_LEFT.test(text) && !text.includes('":') ? [text] : text.split(RIGHT_TO_LEFT_PASSAGE);
  return parts.map((part, index) => (index % 2 ? createElement("bdi", "", new Text(part)) : new Text(part)));
}

function toNodes(child: Child): Node[] {
  if (Array.isArray(child)) return child.flatMap(toNodes);
  if (!child) return [];
  return typeof child === "string" ? toTextNodes(escapeControlCharacters(child)) : [child];
}

export function replaceChildren<Target extends Element>(target: Target, ...children: Child[]): Target {
  target.replaceChildren();
  return appendChildren(target, ...children);
}

export function appendChildren<Target extends Element>(target: Target, ...children: Child[]): Target {
  for (const node of toNodes(children)) {
    const isRightToLeft = node instanceof Text && STARTS_RIGHT_TO_LEFT.test(node.data);
    if (isRightToLeft && !target.hasChildNodes()) target.setAttribute("dir", "auto");
    target.append(isRightToLeft && !target.hasAttribute("dir") ? createElement("bdi", "", node) : node);
  }
  return target;
}

/** The page's only element factory. String children become text nodes, so they are never parsed as markup. */
export function createElement<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: string | Record<string, string>,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  const attributeMap = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(attributeMap)) if (value) element.setAttribute(name, value);
  return appendChildren(element, ...children);
}

/** Spans the fractions `from` to `to` of its parent's width. The CSP blocks style attributes but allows the CSSOM. */
export function createPositionedSpan(className: string, from: number, to = from): HTMLElement {
  const element = createElement("span", className);
  element.style.left = `${from * 100}%`;
  if (to > from) element.style.width = `${(to - from) * 100}%`;
  return element;
}
