import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { bundleWorkflowCode, DefaultLogger } from "@temporalio/worker";
import { readInspections } from "../inspections/inspection-files.ts";
import { buildReportPage } from "../reports/page/build.ts";
import { buildServicePage } from "../service/page/build.ts";
import { buildBundle } from "./bundle.ts";
import { buildSchemaFiles } from "./schemas.ts";

for (const directory of ["dist", "schemas"]) {
  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory);
}

for (const [name, schema] of Object.entries(buildSchemaFiles())) {
  writeFileSync(`schemas/${name}`, `${JSON.stringify(schema, null, 2)}\n`);
}

// Parsing 60 YAML files would take most of a command's start-up time.
writeFileSync("dist/catalog.json", JSON.stringify(readInspections("inspections")));

await buildBundle();

// Bundling at each start would add over a second to every audit, and only a traced one needs OpenTelemetry inside.
const otel = import.meta.resolve("@temporalio/interceptors-opentelemetry/lib/workflow-interceptors.js");
const interceptors = { workflows: resolve("workflows/relay-trace.ts"), "workflows-traced": fileURLToPath(otel) };
for (const [name, module] of Object.entries(interceptors)) {
  const { code } = await bundleWorkflowCode({
    workflowsPath: resolve("workflows/index.ts"),
    workflowInterceptorModules: [module],
    logger: new DefaultLogger("WARN"),
  });
  writeFileSync(`dist/${name}.js`, code);
}

await buildReportPage();
await buildServicePage();
