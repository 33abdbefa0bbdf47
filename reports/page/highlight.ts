import { splitQuery } from "./lists.ts";
import { escapeRegExp } from "./marked-text.ts";

const MAX_RANGES = 2000;

/** Matches any word of `query`, ignoring case. Null for an empty query. */
export function createQueryPattern(query: string): RegExp | null {
  const words = splitQuery(query).map(escapeRegExp);
  return words.length > 0 ? new RegExp(words.join("|"), "gi") : null;
}

/** Highlights the words of `query` in `container` whenever its content changes. The style is `::highlight(search)`. */
export function highlightMatches(container: HTMLElement, query: HTMLInputElement): void {
  new MutationObserver(() => {
    const pattern = createQueryPattern(query.value);
    const highlight = new Highlight();
    const walker = document.createTreeWalker(container, NodeFilter.SHOW_TEXT);
    while (pattern && highlight.size < MAX_RANGES && walker.nextNode()) {
      const node = walker.currentNode as Text;
      for (const { index, 0: word } of node.data.matchAll(pattern)) {
        const offsets = { startOffset: index, endOffset: index + word.length };
        if (highlight.add(new StaticRange({ startContainer: node, endContainer: node, ...offsets })).size >= MAX_RANGES)
          break;
      }
    }
    CSS.highlights.set("search", highlight);
  }).observe(container, { childList: true, subtree: true });
}
