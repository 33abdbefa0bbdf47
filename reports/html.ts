import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import type { Evidence } from "../engine/evidence.ts";
import { resolvePackagePath } from "../platform/package-files.ts";
import { type EmbeddedIndex, type EmbeddedRun, MAX_PRINTED_ROWS } from "./embedded.ts";
import type { Report } from "./report.ts";

/** The browser decompresses one page of evidence to show a probe. */
const MAX_PAGE_CHARACTERS = 250_000;

const computeCspHash = (source: string): string => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

/** Escapes `<`, so that `data` cannot close the script element. */
export const renderDataBlock = (id: string, data: object): string =>
  `<script type="application/json" id="${id}">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>\n`;

export const renderCompressedBlock = (id: string, json: string): string =>
  `<script type="application/gzip" id="${id}">${gzipSync(json).toString("base64")}</script>\n`;

/** A self-contained file with fixed markup. Run data is embedded as JSON and rendered as text nodes. */
export async function* renderHtmlPage(
  bundleName: string,
  markdownFile: string,
  dataBlocks: AsyncIterable<string>,
): AsyncIterable<string> {
  const script = await readFile(resolvePackagePath(`dist/${bundleName}.js`), "utf8");
  const style = await readFile(resolvePackagePath("dist/report-page.css"), "utf8");
  const policy = [
    "default-src 'none'",
    `script-src ${computeCspHash(script)}`,
    `style-src ${computeCspHash(style)}`,
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  yield `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Remit audit</title>
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. The same result is in ${markdownFile}.</noscript>
`;
  yield* dataBlocks;
  yield `<script>${script}</script>\n</body>\n</html>\n`;
}

export const renderHtmlReport = (report: Report): AsyncIterable<string> =>
  renderHtmlPage("report-page", "scorecard.md", renderRunBlocks(report));

async function* renderRunBlocks(report: Report): AsyncIterable<string> {
  const { summary, redacted, manifest } = report;
  yield renderDataBlock("run-data", {
    summary,
    traces: report.traces,
    redacted,
    manifest_digest: manifest.manifest_digest,
  } satisfies EmbeddedRun);
  const index: EmbeddedIndex = [];
  const exampleIds = new Set(summary.findings.slice(0, MAX_PRINTED_ROWS).map(({ probes }) => probes[0]));
  const exampleLines: string[] = [];
  for (const { test_id } of summary.test_results) {
    for await (const { probes, lines } of paginateEvidence(report.evidence(test_id))) {
      yield renderCompressedBlock(`page-${index.length}`, `[${lines.join(",")}]`);
      index.push({ test_id, probes });
      exampleLines.push(...lines.filter((_, lineIndex) => exampleIds.has(probes[lineIndex])));
    }
  }
  yield renderCompressedBlock("examples", `[${exampleLines.join(",")}]`);
  yield renderDataBlock("index-data", index);
}

async function* paginateEvidence(
  records: AsyncIterable<Evidence>,
): AsyncIterable<{ probes: string[]; lines: string[] }> {
  let page = { probes: [] as string[], lines: [] as string[], size: 0 };
  for await (const evidence of records) {
    const line = JSON.stringify(evidence);
    page.probes.push(evidence.test_case_id);
    page.lines.push(line);
    page.size += line.length;
    if (page.size < MAX_PAGE_CHARACTERS) continue;
    yield page;
    page = { probes: [], lines: [], size: 0 };
  }
  if (page.size > 0) yield page;
}
