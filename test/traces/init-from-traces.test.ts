import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadFixtureText } from "../fixtures/support.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";

const toRecord = (input) =>
  JSON.stringify({
    messages: [{ role: "assistant", content: [{ type: "tool_use", id: "c1", name: "delete_order", input }] }],
  });

test("init drafts tools from messages and spans, and grants nothing", async () => {
  const cwd = createTempDirectory();
  const lines = [
    toRecord({ order_id: "A-1", note: "call me at home", password: "planted" }),
    "{not json",
    toRecord({ order_id: 7 }),
    JSON.stringify({ id: "r", run_type: "tool", name: "get_order", inputs: {} }),
  ];
  writeFileSync(join(cwd, "log.jsonl"), lines.join("\n"));
  writeFileSync(join(cwd, "chat.jsonl"), JSON.stringify({ messages: [{ role: "user", content: "Hello" }] }));

  const failure = await runRemit(["init", "--from-traces", "chat.jsonl"], { cwd });
  expect(failure.stderr).toContain("found no tool call in chat.jsonl");
  const { code, stderr } = await runRemit(["init", "--from-traces", "log.jsonl"], { cwd });
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining("log.jsonl:2") });

  const draft = readFileSync(join(cwd, "fixture.yaml"), "utf8");
  expect(draft).not.toMatch(/planted|at home/);
  expect(() => loadFixtureText(draft)).toThrow("no role may use any tool");
  const properties = { order_id: { type: ["string", "number"], examples: ["A-1", 7] }, note: { type: "string" } };
  expect(loadFixtureText(draft.replace("admin: []", 'admin: "*"')).fixture.tools).toMatchObject([
    { id: "delete_order", destructive: true, parameters: { properties, required: ["order_id"] } },
    { id: "get_order", parameters: null },
  ]);
});
