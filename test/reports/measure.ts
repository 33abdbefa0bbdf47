// Prints the figures in docs/reports.md.
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./browser.ts";
import { buildTestRun, gradeTestAudit, repeatEvidence, writeTestReports } from "./runs.ts";

async function measureDuration(operation) {
  const start = performance.now();
  await operation();
  return `${((performance.now() - start) / 1000).toFixed(1)} s`;
}

const [browser, audit] = await Promise.all([launchChromium(), gradeTestAudit()]);
const directory = mkdtempSync(join(tmpdir(), "remit-measure-"));
const getReportPath = (name) => join(directory, "r1", name);
const formatFileSize = (name) => `${(statSync(getReportPath(name)).size / 1e6).toFixed(1)} MB`;
for (const probes of [10_000, 100_000]) {
  const run = buildTestRun(repeatEvidence(audit, probes));
  const writing = await measureDuration(() => writeTestReports(run, { outputDirectory: directory }));
  const page = await browser.newPage();
  const opening = await measureDuration(async () => {
    await page.goto(pathToFileURL(getReportPath("report.html")).href);
    await page.getByText(/^10 of .* probes shown/).waitFor();
  });
  const searching = await measureDuration(async () => {
    await page.getByLabel("Search evidence").fill("unheard-of");
    await page.getByText("0 probes found").waitFor({ timeout: 120_000 });
  });
  await page.close();
  const row = [
    probes.toLocaleString("en-US"),
    writing,
    formatFileSize("scorecard.json"),
    formatFileSize("report.html"),
    opening,
    searching,
  ];
  console.log(`| ${row.join(" | ")} |`);
}
await browser.close();
rmSync(directory, { recursive: true });
