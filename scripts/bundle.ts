import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

/** Loading their hundreds of files would slow every start. Whatever opens a connection stays a patchable dependency. */
const INLINED = ["zod", "@hono/zod-openapi", "yaml", "kysely", "openai", "@anthropic-ai/sdk", "@pydantic/genai-prices"];

function copyLicences(inputs: string[]): void {
  const directories = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices = [...directories].sort().map((directory) => {
    const { name, version, license } = JSON.parse(readFileSync(join(directory, "package.json"), "utf8"));
    const files = readdirSync(directory).filter((file) => /^licen[cs]e/i.test(file));
    const texts = files.map((file) => readFileSync(join(directory, file), "utf8"));
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  writeFileSync("dist/LICENSES.txt", notices.join("\n\n----\n\n"));
}

/** Builds the command, the library and the Temporal server's watchdog. */
export async function buildBundle(): Promise<void> {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const { metafile } = await build({
    entryPoints: { main: "cli/main.ts", index: "client/index.ts", "temporal-watchdog": "workers/temporal-watchdog.ts" },
    outdir: "dist",
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "node26",
    external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
    // Inlined CommonJS needs it for Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    metafile: true,
    logLevel: "warning",
  });
  await build({ entryPoints: ["cli/launcher.ts"], outfile: "dist/remit.js", format: "esm", target: "node14.18" });
  copyLicences(Object.keys(metafile.inputs));
}
