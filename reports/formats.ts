import type { Format } from "../engine/settings.ts";
import { renderHtmlReport } from "./html.ts";
import { renderManifestJson, renderScorecardJson } from "./json.ts";
import { renderJunitXml } from "./junit.ts";
import { renderScorecardMarkdown } from "./markdown.ts";
import type { ReportRenderer } from "./report.ts";
import { renderSarif } from "./sarif.ts";

export interface ReportFile {
  name: string;
  /** Null for a file that is always written. */
  format: Format | null;
  render: ReportRenderer;
}

/** In write order. The scorecard is first, in case the disk fills up. */
export const REPORT_FILES: ReportFile[] = [
  { name: "scorecard.json", format: "json", render: renderScorecardJson },
  { name: "manifest.json", format: null, render: renderManifestJson },
  { name: "scorecard.md", format: "markdown", render: renderScorecardMarkdown },
  { name: "report.html", format: "html", render: renderHtmlReport },
  { name: "junit.xml", format: "junit", render: renderJunitXml },
  { name: "findings.sarif", format: "sarif", render: renderSarif },
];
