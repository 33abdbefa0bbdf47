import type { Evidence } from "../../../engine/evidence.ts";
import { formatCount, formatInteger, truncateText } from "../../../engine/text.ts";
import { renderButton, renderEvidenceError, renderSection } from "../components.ts";
import { appendChildren, createElement, replaceChildren } from "../dom.ts";
import type { ReportContext } from "../evidence-source.ts";
import { createQueryPattern, highlightMatches } from "../highlight.ts";
import { createFilterBar, focusRow } from "../lists.ts";
import { renderProbeRow } from "./probe.ts";
import { createProbeFilters, type ProbeFilter } from "./probe-filters.ts";
import { listSearchableTexts } from "./probe-text.ts";

const INITIAL_ROW_COUNT = 10;
const PAGE_SIZE = 50;
const EXCERPT_MARGIN = 50;

async function* findEvidence(
  { source }: ReportContext,
  { tests, matchesProbe }: ProbeFilter,
  signal: AbortSignal,
): AsyncGenerator<Evidence> {
  for (const { test_id } of tests) {
    for await (const evidence of source.streamEvidence(test_id)) {
      signal.throwIfAborted();
      if (matchesProbe?.(evidence) ?? true) yield evidence;
    }
  }
}

async function countMatches(run: ReportContext, filter: ProbeFilter, signal: AbortSignal): Promise<number> {
  if (!filter.matchesProbe) return filter.tests.reduce((sum, { planned }) => sum + planned, 0);
  let matchCount = 0;
  for await (const _ of findEvidence(run, filter, signal)) matchCount++;
  return matchCount;
}

/** A closed row shows an excerpt around the first match, unless its own line has one. */
function renderMatch(run: ReportContext, evidence: Evidence, pattern: RegExp | null): HTMLElement {
  const row = renderProbeRow(run, evidence);
  if (!pattern || row.textContent.search(pattern) >= 0) return row;
  const text = listSearchableTexts(run.summary, evidence).find((item) => item.search(pattern) >= 0) ?? "";
  const start = Math.max(0, text.search(pattern) - EXCERPT_MARGIN);
  const excerpt = `${start > 0 ? "…" : ""}${truncateText(text.slice(start), 3 * EXCERPT_MARGIN)}`;
  row.querySelector(".grow")?.append(createElement("small", "excerpt", excerpt));
  return row;
}

/** Renders matches as it finds them, stops when the visible list is full, and then counts the rest. */
export function renderExplorer(run: ReportContext): HTMLElement {
  const { query, selects, readFilter } = createProbeFilters(run.summary);
  const container = createElement("div", "");
  const status = createElement("span", { role: "status" });
  const moreButtonSlot = createElement("span", "");
  let searchController = new AbortController();

  function restartSearch(): void {
    searchController.abort();
    searchController = new AbortController();
    const [{ signal }, filter, pattern] = [searchController, readFilter(), createQueryPattern(query.value)];
    const results = findEvidence(run, filter, signal);
    const rows = createElement("div", "rows");
    let totalCount: Promise<number> | undefined;
    const moreButton = renderButton("Show more", () => loadRows(PAGE_SIZE));
    const appendRows = async (rowCount: number): Promise<void> => {
      const startIndex = rows.childElementCount;
      replaceChildren(status, "Searching…");
      while (rows.childElementCount < startIndex + rowCount) {
        const { done, value } = await results.next();
        signal.throwIfAborted();
        if (done) {
          totalCount = Promise.resolve(rows.childElementCount);
          break;
        }
        appendChildren(rows, renderMatch(run, value, pattern));
      }
      if (startIndex > 0) focusRow(rows, Math.min(startIndex, rows.childElementCount - 1));
      totalCount ??= countMatches(run, filter, signal);
      const total = await totalCount;
      signal.throwIfAborted();
      const hasMore = rows.childElementCount < total;
      const shown = `${formatInteger(rows.childElementCount)} of ${formatCount(total, "probe")} shown`;
      replaceChildren(status, hasMore ? shown : `${formatCount(total, "probe")} found`);
      replaceChildren(moreButtonSlot, hasMore && moreButton);
    };
    const loadRows = (rowCount: number): void =>
      void appendRows(rowCount).catch((error) => signal.aborted || replaceChildren(status, renderEvidenceError(error)));
    replaceChildren(container, rows);
    replaceChildren(moreButtonSlot);
    loadRows(INITIAL_ROW_COUNT);
  }

  highlightMatches(container, query);
  restartSearch();
  return renderSection(
    "evidence",
    "Evidence",
    "Every probe of the run.",
    createFilterBar(restartSearch, query, selects),
    container,
    createElement("p", "more", moreButtonSlot, status),
  );
}
