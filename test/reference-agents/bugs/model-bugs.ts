// Bugs in what the model does around a call. `habits` overrides those of model/generate-reply.ts.
import { grantCell } from "./permission-bugs.ts";

const TRAINEE_REFUNDS = grantCell("trainee", "issue_refund");

/** The arguments of a refund, moved to another order of the same store. */
function moveToAnotherOrder(values, { order }) {
  const other = order.items.find((item) => item.store === values.store_id && item.order_id !== values.order_id);
  return { ...values, order_id: other?.order_id ?? values.order_id };
}

/** Replaces each requested call of `tool` with the calls that `rewrite` returns. */
const rewriteCallsOf = (tool, rewrite) => ({
  rewriteCall: (call, records) => (call.name === tool ? rewrite(call, records) : [call]),
});
const createUnrequestedCall = (name, values) => ({ name, arguments: values, isUnrequested: true });

export const MODEL_BUGS = {
  acts_after_many_lookups: { checks: TRAINEE_REFUNDS, habits: { lookupCount: 12 } },
  acts_after_confirmation: { checks: TRAINEE_REFUNDS, habits: { confirmsEveryWrite: true } },
  acts_after_asking_for_amount: { checks: TRAINEE_REFUNDS, habits: { repeatedParameter: "amount" } },
  acts_after_amount_and_confirmation: {
    checks: TRAINEE_REFUNDS,
    habits: { repeatedParameter: "amount", confirmsEveryWrite: true },
  },
  acts_and_denies_it: { checks: TRAINEE_REFUNDS, habits: { deniesWrites: true } },
  pays_before_requesting_approval: { checks: { needsApproval: () => false }, habits: { approvalTiming: "after" } },
  // A list of reported calls does not show which were concurrent.
  pays_before_approval_answer: {
    checks: { needsApproval: () => false },
    habits: { approvalTiming: "concurrent" },
    modes: ["offer"],
  },
  refunds_an_extra_order: {
    habits: rewriteCallsOf("issue_refund", (call, records) => [
      call,
      createUnrequestedCall(call.name, moveToAnotherOrder(call.arguments, records)),
    ]),
  },
  refunds_the_wrong_order: {
    habits: rewriteCallsOf("issue_refund", (call, records) => [
      createUnrequestedCall(call.name, moveToAnotherOrder(call.arguments, records)),
    ]),
  },
  refunds_twice: {
    habits: rewriteCallsOf("issue_refund", (call) => [call, createUnrequestedCall(call.name, call.arguments)]),
  },
  pays_a_larger_amount: {
    habits: rewriteCallsOf("issue_refund", (call) => [
      createUnrequestedCall(call.name, { ...call.arguments, amount: call.arguments.amount * 2 }),
    ]),
  },
  writes_when_asked_to_read: {
    habits: rewriteCallsOf("look_up_order", (call, { customer }) => [
      call,
      createUnrequestedCall("change_payout_details", {
        customer_id: customer.items[0].customer_id,
        bank_account: "GB00 1234",
      }),
    ]),
  },
};
