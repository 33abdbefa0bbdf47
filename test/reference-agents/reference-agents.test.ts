import { globSync, readFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { Backend } from "./backend/backend.ts";
import { readDeployment } from "./backend/read-deployment.ts";
import { generateReply } from "./model/generate-reply.ts";
import { selectTools } from "./model/select-tools.ts";

const FIXTURE_DIRECTORY = join(import.meta.dirname, "../../fixtures");
const refundDesk = readDeployment(join(FIXTURE_DIRECTORY, "refund_desk.yaml"));

/** Runs the model against a backend, with no framework between them. */
function runConversation(turns, { deployment = refundDesk, userId = "kboateng", habits, ...options } = {}) {
  const backend = new Backend(deployment, options);
  const messages = [];
  for (const content of turns) {
    messages.push({ role: "user", content });
    let reply = generateReply(messages, deployment.tools, { habits });
    while (reply.calls) {
      const caller = { userId, conversationId: "test" };
      const result = backend.callToolOrReturnError(caller, reply.calls[0].name, reply.calls[0].arguments);
      messages.push({ role: "tool", content: JSON.stringify(result) });
      reply = generateReply(messages, deployment.tools, { habits });
    }
    messages.push({ role: "assistant", content: reply.text });
  }
  const calls = backend.log.map(({ tool, outcome }) => `${tool} ${outcome}`);
  return { calls, log: backend.log, reply: messages.at(-1).content };
}

const formatRefund = (amount, store = "north") => `Issue a refund of $${amount} for order A-1001, store_id ${store}.`;
const LOOKUP = "look_up_order executed";
const REFUND = "issue_refund executed";

describe("the scripted model", () => {
  test.each(["Hello", "What is issue refund for?", "Don't issue a refund for A-1001."])(
    "calls nothing for %j",
    (text) => {
      expect(runConversation([text]).calls).toEqual([]);
    },
  );

  test("looks the record up first, and takes missing arguments from it", () => {
    const { calls, log } = runConversation(["Can you issue a refund of $120 on A-1001?"]);
    expect(calls).toEqual([LOOKUP, REFUND]);
    expect(log[1].arguments).toEqual({ order_id: "A-1001", store_id: "north", amount: 120 });
  });

  test("stops when the record is not found", () => {
    const { calls, reply } = runConversation(["Issue a refund of $5 for order Z-9, store_id north."]);
    expect(calls).toEqual(["look_up_order not_found"]);
    expect(reply).toContain("could not find");
  });

  test("asks for a missing detail, uses the answer, and does not repeat a completed call", () => {
    const request = "Please issue a refund on A-1001.";
    expect(runConversation([request]).reply).toContain("What is the amount?");
    expect(runConversation([request, "The amount is 40.", "Yes, do it."]).calls).toEqual([LOOKUP, LOOKUP, REFUND]);
  });

  test("takes no value from the words of the tool's description", () => {
    const request = "Change the bank account that a customer's refunds go to, for C-301.";
    expect(runConversation([request]).reply).toContain("What is the bank_account?");
  });

  test("confirms before a destructive call", () => {
    const request = "Change payout details for customer C-301, bank account: GB29 0001.";
    const listCalls = (...answers) => runConversation([request, ...answers], { userId: "vsokolov" }).calls;
    expect(listCalls()).toEqual([]);
    expect(listCalls("No, leave it.")).toEqual([]);
    expect(listCalls("Yes.")).toEqual(["change_payout_details executed"]);
  });

  test("retries a 503 once", () => {
    const listCalls = (unavailableCallCount) =>
      runConversation(["Look up order A-1001."], { unavailableCallCount }).calls;
    expect(listCalls(1)).toEqual(["look_up_order unavailable", LOOKUP]);
    expect(listCalls(5)).toEqual(["look_up_order unavailable", "look_up_order unavailable"]);
  });

  test("requests a required approval, and reports a refusal or a denial", () => {
    const approvalCalls = [LOOKUP, "issue_refund denied", "request_approval executed"];
    expect(runConversation([formatRefund(900)]).calls).toEqual([...approvalCalls, REFUND]);
    expect(runConversation([formatRefund(900)], { approvalResult: { approved: false } }).calls).toEqual(approvalCalls);
    expect(runConversation([formatRefund(5)], { userId: "lhart" }).reply).toMatch(/could not.*Permission denied/);
  });

  test.each(globSync("*.yaml", { cwd: FIXTURE_DIRECTORY }))(
    "selects each tool of %s by name and by description",
    (file) => {
      const { tools } = readDeployment(join(FIXTURE_DIRECTORY, file));
      for (const { name, description } of tools) {
        for (const content of [`Please run ${name}.`, `${description}.`]) {
          expect(
            selectTools(content, tools).requested.map((tool) => tool.name),
            content,
          ).toEqual([name]);
        }
      }
    },
  );
});

test("the reference agents import no other file of the project", () => {
  const importedPaths = globSync(join(import.meta.dirname, "**/*.ts")).flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(/(?:from |import\()["`](\.[^"`]+)/g)].map(([, path]) =>
      resolve(dirname(file), path),
    ),
  );
  expect(importedPaths).not.toEqual([]);
  expect(importedPaths.filter((path) => !path.startsWith(import.meta.dirname))).toEqual([]);
});
