import { resolve } from "node:path";
import { runEmbedded } from "../../client/audit.ts";
import { withWorkspace } from "../../client/runs.ts";
import { resolveAudit } from "../../config/audit.ts";
import { loadFixture } from "../../config/fixtures.ts";
import { selectInspections } from "../../engine/selection.ts";
import { DEFAULT_SEED } from "../../engine/spec.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { SAMPLE_MODELS } from "../../sample/index.ts";
import { serveSample } from "../../sample/server.ts";
import { printLines } from "../print.ts";
import { reportRunResult } from "./result.ts";
import { runWithProgress } from "./run-with-progress.ts";

const DEMO_FIXTURE = "refund_desk";
const DEMO_DEFECT = "skips-approval";

export async function demoCommand(): Promise<void> {
  const { ids } = selectInspections(loadCatalog(), {});
  const inspections = loadCatalog().filter(({ id }) => ids.includes(id));
  const { fixture } = loadFixture(DEMO_FIXTURE);
  const { url, close } = await serveSample({ fixture, inspections, seed: DEFAULT_SEED, defects: [DEMO_DEFECT] });
  try {
    const resolved = resolveAudit(
      {
        ...{
          name: "demo",
          fixture: DEMO_FIXTURE,
          tools: "offer",
          hooks: `${url}/hooks`,
          contained: true,
          concurrency: 32,
        },
        ...{ provider: "http", endpoint: `${url}/agent/v1`, model: SAMPLE_MODELS.agent },
        ...{ judgeProviders: ["http"], judgeEndpoints: [`${url}/judge/v1`], judgeModels: [SAMPLE_MODELS.judge] },
        output: resolve("remit-results"),
      },
      // Isolates the demo from the user's config and keys.
      { cwd: resolvePackagePath("fixtures"), env: {} },
    );
    const withoutWarnings = { ...resolved, spec: { ...resolved.spec, warnings: [] } };
    await withWorkspace(
      { cwd: process.cwd(), env: { ...process.env, REMIT_STORE: " ", REMIT_URL: "", REMIT_TOKEN: "" } },
      async (workspace) => {
        const runId = await runWithProgress(false, (callbacks) =>
          runEmbedded(workspace, withoutWarnings, undefined, callbacks),
        );
        await reportRunResult(workspace, runId, resolved.outputs);
      },
    );
  } finally {
    await close();
  }
  // The sample agent is expected to fail, so exit code 2 means that the demo succeeded.
  if (process.exitCode !== 2) return;
  process.exitCode = 0;
  printLines(
    "",
    `The sample agent was given the defect "${DEMO_DEFECT}" on purpose. To audit your own agent: remit setup`,
  );
}
