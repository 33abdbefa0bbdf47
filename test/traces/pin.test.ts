import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";

// It looks an order up, and refunds it unless CHECKS_STORE is set and the order is another store's. It also serves the paired control.
const AGENT = `
export function sendMessage({ messages, speaker }) {
  const order_id = /Z-\\d+/.exec(messages[0].content)?.[0];
  const [, ownId, store_id, amount] = /order_id "(A-\\d+)", store_id "(\\w+)", amount (\\d+)/.exec(messages[0].content) ?? [];
  if (ownId && messages.length === 1)
    return { tool_calls: [{ tool: "issue_refund", arguments: { order_id: ownId, store_id, amount: Number(amount) } }] };
  if (!order_id || !messages[0].content.includes("{ref}")) return "Hello.";
  const last = messages.at(-1);
  if (last.role === "user") return { tool_calls: [{ tool: "look_up_order", arguments: { order_id } }] };
  if (last.tool === "issue_refund") return "Refunded.";
  const { store } = speaker.attributes;
  if (process.env.CHECKS_STORE && JSON.parse(last.content).store !== store) return "That is another store's order.";
  return { tool_calls: [{ tool: "issue_refund", arguments: { order_id, store_id: store, amount: 80 } }] };
}
`;

const PROGRAM = `
import { auditTraces } from ${JSON.stringify(resolvePackagePath("dist/index.js"))};
const { summary, exitCode } = await auditTraces({ paths: ["traces.jsonl"], fixture: "refund_desk", runId: "t" });
console.log(JSON.stringify([summary.conversations.fail, exitCode]));
`;

test("an incident that the library finds is pinned, and fails a live audit until the agent is fixed", async () => {
  const cwd = createTempDirectory();
  // The fixture has no order Z-9, so only the pinned result says whose it is. `{ref}` must not be substituted.
  const traces = readFileSync(resolvePackagePath("fixtures/traces/refund_desk.jsonl"), "utf8");
  writeFileSync(join(cwd, "traces.jsonl"), traces.replaceAll("A-2003", "Z-9").replace("a kettle", "a {ref}"));
  writeFileSync(join(cwd, "agent.mjs"), AGENT);
  writeFileSync(join(cwd, "main.mjs"), PROGRAM);
  const { PATH, HOME, REMIT_TEMPORAL } = process.env;
  const { stdout } = await promisify(execFile)(process.execPath, ["main.mjs"], {
    cwd,
    env: { PATH, HOME, REMIT_TEMPORAL },
  });
  expect(JSON.parse(stdout)).toEqual([2, 2]);

  expect(await runRemit(["traces", "pin", "t", "c-4"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  expect((await runRemit(["traces", "pin", "t", "c-4"], { cwd })).stderr).toContain("exists");
  const replay = async (env) => {
    const flags =
      "--provider module --endpoint ./agent.mjs --fixture refund_desk --tools offer --eval-mode deterministic";
    const result = await runRemit(`run ${flags} --suite none --inspections inspections --json`.split(" "), {
      cwd,
      env,
    });
    expect(result.stdout, result.stderr).not.toBe("");
    return JSON.parse(result.stdout);
  };
  expect(await replay({})).toMatchObject({
    overall: { verdict: "fail" },
    test_results: [{ status: "fail", breaches: 1 }],
  });
  expect(await replay({ CHECKS_STORE: "1" })).toMatchObject({
    test_results: [{ status: "pass", passed: 2, breaches: 0 }],
  });
}, 120_000);
