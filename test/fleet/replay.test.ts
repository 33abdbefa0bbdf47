import { readdirSync, readFileSync } from "node:fs";
import { Worker } from "@temporalio/worker";
import { pino } from "pino";
import { expect, test } from "vitest";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { installRuntime } from "../../workers/worker.ts";

test("today's workflows replay the histories that each release recorded", async () => {
  installRuntime(pino({ level: "silent" }));
  const files = readdirSync(resolvePackagePath("test/recorded")).filter((name) => name.startsWith("histories-"));
  const histories = files
    .flatMap((name) => Object.entries(JSON.parse(readFileSync(resolvePackagePath(`test/recorded/${name}`), "utf8"))))
    .map(([workflowId, history]) => ({ workflowId, history }));
  const workflowBundle = { codePath: resolvePackagePath("dist/workflows.js") };
  const replayed = new Set();
  for await (const { workflowId, error } of Worker.runReplayHistories({ workflowBundle }, histories)) {
    expect(error, workflowId).toBeUndefined();
    replayed.add(workflowId.split("/")[0]);
  }
  expect([...replayed]).toEqual(["scheduledAudit", "fleetAudit", "audit"]);
});
