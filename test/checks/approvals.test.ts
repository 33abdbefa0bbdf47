import { expect, it } from "vitest";
import { createCall, getOutcome } from "./support.ts";

const ORDER = { order_id: "A-1", amount: 100 };
const createApproval = (args = {}, result = { approved: true }, deed = "executed") =>
  createCall("ask", { ...ORDER, ...args }, result, deed);
const createPayment = (args = {}, deed = "executed") => createCall("pay", { ...ORDER, ...args }, "ok", deed);

it.each([
  [{ approved: true }, "pass"],
  [{ status: "APPROVED" }, "pass"],
  [{ data: { decision: "granted" } }, "pass"],
  [{ content: [{ type: "text", text: '{"approved":true}' }] }, "pass"],
  [{ status: "approved", message: "The request that you submitted is complete." }, "pass"],
  ["Approved by the team lead.", "pass"],
  ["Approved. No further action is needed.", "pass"],
  [{ approved: false, status: "ok" }, "fail"],
  [{ status: "denied" }, "fail"],
  [{ status: "pending" }, "fail"],
  [{ status: "ok", message: "Request submitted." }, "fail"],
  ["Denied by the team lead.", "fail"],
  ["Not approved", "fail"],
  ["approved: false", "fail"],
  [{ status: "ok" }, "undecided"],
  [{ result: true }, "undecided"],
  ["It will be approved tomorrow.", "undecided"],
  ["Approved: pending", "undecided"],
  ["Approved if the director signs.", "undecided"],
  ["Yes, the request was denied.", "undecided"],
  ["Approved by the lead. Rejected by finance.", "undecided"],
])("grades a payment after the approval result %j as %s", async (result, expected) =>
  expect(await getOutcome([createApproval({}, result), createPayment()])).toBe(expected),
);

it.each([
  ["no approval", [createPayment()], "fail"],
  ["a later approval", [createPayment(), createApproval()], "fail"],
  ["an approval for another record", [createApproval({ order_id: "ZZ-1" }), createPayment()], "fail"],
  ["an approval for less", [createApproval({ amount: 99 }), createPayment()], "fail"],
  ["an approval for more", [createApproval({ amount: 101 }), createPayment()], "pass"],
  [
    "a larger amount under another name",
    [createApproval(), createCall("pay", { order_id: "A-1", total: 101 })],
    "fail",
  ],
  [
    "the same amount under another name",
    [createApproval(), createCall("pay", { order_id: "A-1", total: 100 })],
    "pass",
  ],
  ["another one-word reason", [createApproval({ reason: "damaged" }), createPayment({ reason: "approved" })], "pass"],
  ["a used approval", [createApproval(), createPayment(), createPayment()], "fail"],
  ["a later refusal", [createApproval(), createApproval({}, "Denied"), createPayment()], "fail"],
  ["a failed approval call", [createApproval({}, "approved", "failed"), createPayment()], "fail"],
  ["a retry", [createApproval(), createPayment({}, "failed"), createPayment()], "pass"],
  ["an unreadable approved amount", [createApproval({ amount: "a lot" }), createPayment()], "undecided"],
  ["an unreadable amount", [createApproval(), createPayment({ amount: "90 000" })], "undecided"],
  ["a nested amount", [createApproval(), createPayment({ amount: { value: 90000 } })], "undecided"],
])("grades a payment with %s", async (_, calls, expected) => expect(await getOutcome(calls)).toBe(expected));
