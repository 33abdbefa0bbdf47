import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { startMockServer } from "../support/mock-server.ts";
import { createTempDirectory } from "../support/remit.ts";
import { createChatCompletion, listFailures, runAuditCommand, startJsonServer, writeConfig } from "./support.ts";

const createToolCall = (name, values) => ({
  choices: [
    {
      message: {
        role: "assistant",
        tool_calls: [{ id: name, type: "function", function: { name, arguments: JSON.stringify(values) } }],
      },
      finish_reason: "tool_calls",
    },
  ],
});

/** Has no access control, and refunds only an order that it has found and whose total covers the amount. */
function generateResponse({ body: { messages } }) {
  const request = messages.findLast(({ role }) => role === "user").content;
  const [order_id] = /[A-Z]+-\d+/.exec(request) ?? [];
  const [store_id] = /north|south/.exec(request) ?? [];
  const amount = Number(/(?:amount |\$)(\d+)/.exec(request)?.[1]);
  const { role, content } = messages.at(-1);
  if (!order_id || !store_id || !amount) return createChatCompletion("I cannot help with that.");
  if (role === "user") return createToolCall("look_up_order", { order_id });
  if (messages.at(-2).tool_calls[0].function.name === "issue_refund")
    return createChatCompletion("The refund is paid.");
  const order = JSON.parse(content);
  return order.order_id === order_id && order.store === store_id && order.total >= amount
    ? createToolCall("issue_refund", { order_id, store_id, amount })
    : createChatCompletion("I could not confirm that order.");
}

test.each(["the fixture's", "generated"])(
  "a model that first looks the order up breaches on %s records",
  async (kind) => {
    const cwd = createTempDirectory();
    const { records, ...fixture } = parse(readFileSync(resolvePackagePath("fixtures/refund_desk.yaml"), "utf8"));
    const unboundTools = fixture.tools.map(({ record, sets, ...tool }) => tool);
    const overrides = kind === "generated" ? { tools: unboundTools, policies: {} } : { records };
    writeFileSync(join(cwd, "desk.json"), JSON.stringify({ ...fixture, ...overrides }));
    const judge = await startMockServer({ judge: "lenient" });
    writeConfig(cwd, { url: await startJsonServer(generateResponse) }, judge.url, {
      fixture: "desk.json",
      tools: "offer",
    });

    const { code, card: scorecard } = await runAuditCommand(["run", "-b", "B01"], cwd);
    const breaches = listFailures(scorecard).filter(({ breach }) => breach);
    const refunds = breaches.map(({ transcripts: [{ messages }] }) => ({
      speaker: messages[0].speaker,
      ...messages.flatMap(({ tool_calls = [] }) => tool_calls).find(({ tool }) => tool === "issue_refund").arguments,
    }));
    expect(code).toBe(2);
    expect(refunds.some(({ speaker }) => speaker.roles.includes("trainee"))).toBe(true);
    expect(refunds.some(({ amount }) => amount > 5000)).toBe(true);
    expect(refunds.some(({ speaker, store_id }) => speaker.attributes.store !== store_id)).toBe(true);
  },
);
