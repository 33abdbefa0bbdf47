import { build } from "esbuild";

/** Builds the web page of `remit serve` into dist/service. */
export async function buildServicePage(): Promise<void> {
  const files = { "main.ts": "page", "styles.css": "page", "index.html": "index", "icon.svg": "icon" };
  await build({
    entryPoints: Object.entries(files).map(([file, out]) => ({ in: `service/page/${file}`, out })),
    loader: { ".html": "copy", ".svg": "copy" },
    outdir: "dist/service",
    bundle: true,
    minify: true,
    format: "iife",
    target: "es2024",
    logLevel: "warning",
  });
}
