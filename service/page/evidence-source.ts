import type { Evidence } from "../../engine/evidence.ts";
import type { EvidenceSource } from "../../reports/page/evidence-source.ts";
import type { Page } from "../api/schemas.ts";
import { buildRunPath, getJson } from "./api.ts";

const PAGE_SIZE = 200;
/** A search restarts on each keystroke, so fetched pages are cached. */
const MAX_CACHED_PAGES = 120;

/** An EvidenceSource that reads from the API. */
export function createApiEvidenceSource(runId: string): EvidenceSource {
  const cache = new Map<string, Promise<Page<Evidence>>>();
  function fetchPage(test_id: string, cursor: string | null): Promise<Page<Evidence>> {
    const key = `${test_id} ${cursor}`;
    const fetched =
      cache.get(key) ?? getJson<Page<Evidence>>(buildRunPath(runId, "evidence"), { test_id, cursor, limit: PAGE_SIZE });
    if (cache.size < MAX_CACHED_PAGES) cache.set(key, fetched);
    fetched.catch(() => cache.delete(key));
    return fetched;
  }
  return {
    async *streamEvidence(testId) {
      let cursor: string | null = null;
      do {
        const { items, next_cursor }: Page<Evidence> = await fetchPage(testId, cursor);
        yield* items;
        cursor = next_cursor;
      } while (cursor);
    },
    getProbeEvidence: (probeId) => getJson(buildRunPath(runId, "evidence", probeId)),
  };
}
