import { build } from "esbuild";

/** Builds the scripts and the style sheet in dist/ that a report.html inlines. */
export async function buildReportPage(): Promise<void> {
  await build({
    entryPoints: [
      { in: "reports/page/main.ts", out: "report-page" },
      { in: "reports/page/traces/main.ts", out: "trace-page" },
      { in: "reports/page/styles/index.css", out: "report-page" },
    ],
    outdir: "dist",
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2024",
    logLevel: "warning",
  });
}
