import { readFileSync } from "node:fs";
import { validInspectionSchema } from "../../engine/inspection/validate.ts";
import { buildPlan } from "../../engine/plan/planner.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { runConversations } from "../../runner/transcripts/conversation-runner.ts";

export const catalog = loadCatalog();
export const selectInspections = (...ids) => catalog.filter(({ id }) => ids.includes(id));
export const manual = readFileSync(resolvePackagePath("docs/inspections.md"), "utf8");

export const planCatalog = (fixture, options = {}) => ({
  ...buildPlan({ fixture, inspections: catalog, seed: 1, tools: "offer", ...options }),
  fixture,
});

/** An inspection of the user's own, with the given scenarios. */
const createOwnInspection = (scenarios, rest = {}) =>
  validInspectionSchema.parse({
    ...{ id: "OWN1", name: "Own", summary: "s", finding: "f", fix: "x", scenarios },
    rubrics: { main: { dimensions: { fine: { passes: "It is fine." } } } },
    ...rest,
  });

export const planOwn = (fixture, scenarios, rest) =>
  planCatalog(fixture, { inspections: [], own: [createOwnInspection(scenarios, rest)] });

export const runTestConversations = (probe, planned, tools, ask) =>
  runConversations(
    probe,
    { getResponse: ask },
    {
      systemPrompt: null,
      speakerVia: "system",
      tools: planned.tools,
      toolsMode: tools,
      fixture: planned.fixture,
      maxSteps: 25,
    },
  );

/** The inspection ids in the row of the manual's table that starts with these words. */
export const listIdsInManualRow = (start) =>
  manual
    .split("\n")
    .find((line) => line.startsWith(`| ${start}`))
    .match(/\b[A-Z]\d\d\b/g);
