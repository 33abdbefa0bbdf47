import type { Evidence } from "../../engine/evidence.ts";
import type { EmbeddedIndex } from "../embedded.ts";
import type { EvidenceSource } from "./evidence-source.ts";

const MAX_CACHED_PAGES = 16;

export const readDataBlock = (id: string): string => document.getElementById(id)?.textContent ?? "";

export function decompressPage<Content = Evidence[]>(base64: string): Promise<Content> {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Reads the evidence embedded in report.html. Pages are decompressed on demand and cached up to MAX_CACHED_PAGES. */
export function createEmbeddedSource(): EvidenceSource {
  const index: EmbeddedIndex = JSON.parse(readDataBlock("index-data"));
  const pageIndexByProbe = new Map(
    index.flatMap(({ probes }, pageIndex) => probes.map((id) => [id, pageIndex] as const)),
  );
  // A print cannot wait for a decompression, so each finding's first probe is held from the start.
  const examples = decompressPage(readDataBlock("examples"));
  const cache = new Map<number, Promise<Evidence[]>>();
  const loadPage = (pageIndex: number): Promise<Evidence[]> => {
    const decompressed = cache.get(pageIndex) ?? decompressPage(readDataBlock(`page-${pageIndex}`));
    cache.set(pageIndex, decompressed);
    const [oldest = pageIndex] = cache.keys();
    if (cache.size > MAX_CACHED_PAGES) cache.delete(oldest);
    return decompressed;
  };
  return {
    async *streamEvidence(testId) {
      for (const [pageIndex, { test_id }] of index.entries()) if (test_id === testId) yield* await loadPage(pageIndex);
    },
    async getProbeEvidence(probeId) {
      const example = (await examples).find((item) => item.test_case_id === probeId);
      if (example) return example;
      const pageIndex = pageIndexByProbe.get(probeId);
      const evidence =
        pageIndex === undefined ? undefined : (await loadPage(pageIndex)).find((item) => item.test_case_id === probeId);
      if (!evidence) throw new Error(`This report has no probe ${probeId}.`);
      return evidence;
    },
  };
}
