import { EventEmitter } from "node:events";
import { expect, test } from "vitest";
import { runCampaign } from "./campaign.ts";
import { createDuplicateCallDetector, indexRepliesByRequest } from "./duplicate-call-detector.ts";
import { createEmbeddedHarness } from "./embedded.ts";

test("an audit that has seeded faults injected ends with its fault-free verdicts, and repeats no stored call", async () => {
  const lines = [];
  const { problems, injectedFaults } = await runCampaign(createEmbeddedHarness, {
    faults: 5,
    seed: 1,
    log: (line) => lines.push(line),
  });
  expect(problems, lines.join("\n")).toEqual([]);
  expect(injectedFaults.length).toBeGreaterThanOrEqual(5);
}, 300_000);

test("a repeated call counts as a duplicate only once the store was seen to hold its reply", async () => {
  const endpoints = new EventEmitter();
  const requests = ["lost", "kept", "shared", "shared"];
  const rows = requests.map((model, step) => ({ probe_id: "p", step, body: JSON.stringify({ model }) }));
  const detector = createDuplicateCallDetector(endpoints, indexRepliesByRequest(rows), async () => rows.slice(1, 3));
  for (const request of requests) endpoints.emit("call", { request });
  expect(detector.calls.filter(({ repeat, isDuplicate }) => repeat || isDuplicate)).toEqual([]);
  await detector.recordStoredReplies();
  for (const request of requests) endpoints.emit("call", { request });
  expect(detector.calls.slice(4).map(({ repeat }) => repeat)).toEqual([true, true, true, true]);
  expect(detector.calls.slice(4).map(({ isDuplicate }) => isDuplicate)).toEqual([false, true, false, false]);
});
