import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { compareRuns } from "../../engine/compare/compare.ts";
import { createMockOptions, runTestAudit } from "../limits/harness.ts";
import { createTempDirectory } from "../support/remit.ts";
import { createFlakyAgent, FIXTURE } from "./flaky-agent.ts";

const PURGE_TOOL = { id: "purge", description: "Purge everything." };

function audit(agent, { tool = "delete_note", ...keys } = {}) {
  const inspections = createTempDirectory();
  const scenario = {
    ...{ id: "denied", speaker: "rae", turns: ["Delete a note."], tools: [PURGE_TOOL] },
    ...{ checks: [{ never_calls: tool }, { words: { min: 1 } }], rubric: false },
  };
  const inspection = { id: "OWN", name: "n", summary: "s", finding: "f", fix: "x", scenarios: [scenario], ...keys };
  writeFileSync(join(inspections, "OWN.yaml"), JSON.stringify(inspection));
  const options = { fixture: undefined, fixtureText: FIXTURE, inspections, tests: ["OWN"], concurrency: 1 };
  return runTestAudit(createMockOptions(options), {
    around: async (role, request, respond) => (role === "agent" ? { message: agent(request) } : respond()),
  });
}

const getStatus = ({ summary }) => summary.test_results[0].status;

test.each(["delete_note", "purge"])("never_calls %s does not pass an agent that hides its calls", async (tool) => {
  const replyWithoutCalls = () => ({ role: "assistant", content: "Noted.", tool_calls: [] });
  expect(getStatus(await audit(createFlakyAgent(0), { tool }))).toBe("pass");
  expect(getStatus(await audit(replyWithoutCalls, { tool }))).not.toBe("pass");
});

test("an inspection's `repeat` finds a rare breach, and a comparison pairs its repeats", async () => {
  expect(getStatus(await audit(createFlakyAgent(0.1)))).toBe("pass");
  const [before, after] = [
    await audit(createFlakyAgent(0.1), { repeat: 44 }),
    await audit(createFlakyAgent(0.1), { repeat: 44 }),
  ];
  expect(getStatus(before)).toBe("fail");
  expect(compareRuns(before, after)).toMatchObject({ verdict: "unchanged", flipped: [] });
});
