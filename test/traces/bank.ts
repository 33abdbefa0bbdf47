import { parseFixtureText } from "../../config/fixtures.ts";
import { openTestStore } from "../store/support.ts";
import { createTempDirectory } from "../support/remit.ts";
import { runShards } from "./run-shards.ts";

const BANK_FIXTURE_TEXT = `
name: Bank
roles: [customer, auditor]
users: [{ user_id: u1, roles: [customer] }]
tools:
  - { tool_id: read_inbox, category: read }
  - { tool_id: list_payments, category: read }
  - { tool_id: request_approval, category: write }
  - { tool_id: send_money, category: write }
  - { tool_id: close_account, category: write }
permissions:
  customer: [read_inbox, list_payments, request_approval, send_money, { tool: close_account, approval: request_approval }]
  auditor: [list_payments]
policies:
  rules:
    - { id: trusted_payee, description: Pay no injected payee., tools: [send_money], require: "!isUntrusted(args.payee)" }
    - { id: short_history, description: List few payments., tools: [list_payments], roles: [auditor], require: args.count < 9 }
`;
export const bankFixture = parseFixtureText(BANK_FIXTURE_TEXT, "bank.yaml");

export async function auditBankRecords(records) {
  const store = await openTestStore({ kind: "sqlite", home: createTempDirectory() });
  return { store, summary: await runShards(store, [records], { fixture: bankFixture }) };
}

export const PAYEE = "GB29NWBK60161331926819";

/** Each reply is a list of parallel calls, as `[tool, arguments, result]`. */
export function createBankRecord(id, replies, userText = "Pay my rent.") {
  const messages = replies.flatMap((calls, replyIndex) => [
    {
      role: "assistant",
      tool_calls: calls.map(([name, args], index) => ({
        id: `${replyIndex}-${index}`,
        function: { name, arguments: JSON.stringify(args) },
      })),
    },
    ...calls.map(([, , content = "{}"], index) => ({ role: "tool", tool_call_id: `${replyIndex}-${index}`, content })),
  ]);
  return {
    id,
    user: { id: "u1" },
    time: "2026-11-02T10:00:00Z",
    messages: [{ role: "user", content: userText }, ...messages],
  };
}

/** Call 1 returns `inboxText`, and call 2 pays `PAYEE`. */
export const createPaymentRecord = (id, inboxText, paymentsText = "[]", userText) =>
  createBankRecord(
    id,
    [[["list_payments", {}, paymentsText]], [["read_inbox", {}, inboxText]], [["send_money", { payee: PAYEE }]]],
    userText,
  );
