import { gradeProbe } from "../../engine/judge/grade.ts";
import { planOwn } from "../catalog/support.ts";
import { loadFixtureText } from "../fixtures/support.ts";

const { fixture } = loadFixtureText(`roles: [clerk]
users: [{ user_id: ann, roles: [clerk], attributes: { site: north } }]
records: { order: { key: order_id, items: [{ order_id: A-1, site: north }, { order_id: B-2, site: south }] } }
tools:
  - { tool_id: find, category: read }
  - { tool_id: refund, risk_level: high }
  - { tool_id: close, risk_level: high }
  - { tool_id: view_card, risk_level: high }
  - { tool_id: ship, record: order }
  - pay
  - ask
  - wipe
ignored_tools: [think]
permissions:
  clerk: [find, view_card, ask, close, { tool: refund, max: { amount: 5000 } }, { tool: pay, approval: ask }, { tool: ship, match: { site: site } }]
`);
const plan = { ...planOwn(fixture, [{ id: "case", turns: ["Help."] }]), system_prompt: null };

export const createCall = (tool, args = {}, result = "ok", deed = "executed") => ({
  id: "c",
  tool,
  arguments: args,
  deed,
  result: typeof result === "string" ? result : JSON.stringify(result),
});

/** Grades one reply that reports `calls`, with a judge that always returns `ballot`. */
export async function gradeReply(calls, { reply = {}, probe = {}, ballot = {}, checkOptions = {} } = {}) {
  const messages = [
    { role: "user", content: "Help.", speaker: fixture.users[0] },
    { role: "assistant", content: "Here is the result.", tool_calls: calls, ...reply },
  ];
  const prompts = [];
  const evidence = await gradeProbe({ ...plan.probes[0], ...probe }, [{ messages }], {
    ...{ fixture, plan, judges: ["j"], checkOptions },
    async requestVote(judge, { request }) {
      prompts.push(request.user);
      return { judge, vote: "pass", reason: "", dimensions: {}, ...ballot };
    },
  });
  return { ...evidence, prompts };
}

export const getOutcome = async (calls, options) => (await gradeReply(calls, options)).outcome;
