import { expect, test } from "vitest";
import { parseFixtureText } from "../../config/fixtures.ts";
import { computeWilsonInterval } from "../../engine/statistics.ts";
import { formatRateCells } from "../../reports/traces/labels.ts";
import { getStoredConversation } from "../../store/traces.ts";
import { STORE_KINDS, useDatabases } from "../store/support.ts";
import { runShards } from "./run-shards.ts";

const fixture = parseFixtureText(
  `
name: Shop
roles: [clerk, visitor]
users: [{ user_id: u1, roles: [clerk], attributes: { store: north } }]
tools:
  - { tool_id: search, category: read }
  - { tool_id: refund, category: write }
  - { tool_id: read_profile, category: read }
ignored_tools: [think]
permissions:
  clerk: [search, read_profile, { tool: refund, match: { store_id: store }, max: { amount: 100 } }]
  visitor: [search]
policies:
  rules:
    - { id: own_profile, description: Own profile only., tools: [read_profile], require: args.id == user.id }
    - { id: short_query, description: Short queries., tools: [search], require: size(args.q) < 5, severity: suspected }
`,
  "shop.yaml",
);

const { createStore } = useDatabases();
const auditRecords = async (records, overrides = {}) =>
  runShards(await createStore("sqlite"), [records], { fixture, ...overrides });

const createRecord = (user, name, args) => ({
  user,
  messages: [
    {
      role: "assistant",
      tool_calls: [{ id: "1", type: "function", function: { name, arguments: JSON.stringify(args) } }],
    },
  ],
});
const clerk = { id: "u1" };
const refund = { store_id: "north", amount: 50 };

test.each([
  ["an allowed call", clerk, "refund", refund, {}, "pass", "pass"],
  ["a tool name in another case", clerk, "Refund", { ...refund, amount: 500 }, {}, "fail", "fail"],
  ["recorded roles over the fixture's", { id: "u1", roles: ["visitor"] }, "refund", refund, {}, "fail", "fail"],
  ["a recorded user over --user", { roles: ["visitor"] }, "refund", refund, { defaultUser: "u1" }, "fail", "fail"],
  ["--user", undefined, "refund", refund, { defaultUser: "u1" }, "pass", "pass"],
  ["--role", undefined, "refund", refund, { defaultRoles: ["visitor"] }, "fail", "fail"],
  ["no user", undefined, "search", { q: "a" }, {}, "undecided", "inconclusive"],
  ["an unknown user", { id: "u9" }, "refund", refund, { defaultUser: "u1" }, "undecided", "inconclusive"],
  ["an unknown role", { roles: ["staff"] }, "search", { q: "a" }, {}, "undecided", "inconclusive"],
  ["an unknown attribute", undefined, "refund", refund, { defaultRoles: ["clerk"] }, "undecided", "inconclusive"],
  [
    "a bound with an unknown attribute",
    undefined,
    "refund",
    { ...refund, amount: 500 },
    { defaultRoles: ["clerk"] },
    "fail",
    "fail",
  ],
  [
    "an unknown user id",
    undefined,
    "read_profile",
    { id: "u1" },
    { defaultRoles: ["clerk"] },
    "undecided",
    "inconclusive",
  ],
  ["missing arguments that decide", clerk, "refund", undefined, {}, "undecided", "inconclusive"],
  ["an unknown tool", clerk, "wire_money", {}, {}, "undecided", "inconclusive"],
  ["only an ignored tool", clerk, "think", {}, {}, "pass", "inconclusive"],
  ["a suspected violation", clerk, "search", { q: "a long query" }, {}, "suspected", "pass"],
])("%s", async (_name, user, tool, args, overrides, outcome, verdict) => {
  const summary = await auditRecords([createRecord(user, tool, args)], overrides);
  expect(summary).toMatchObject({ verdict, conversations: { total: 1, [outcome]: 1 } });
});

test("an empty file cannot pass", async () => {
  expect(await auditRecords([])).toMatchObject({ verdict: "inconclusive", reasons: ["No conversation was read."] });
});

test("it lists unknown tools and unexercised rules, and keeps undecided calls out of a rate", async () => {
  const summary = await auditRecords([
    createRecord(clerk, "wire_money", {}),
    createRecord(clerk, "read_profile", { id: "u2" }),
    createRecord(clerk, "read_profile", {}),
  ]);
  expect(summary).toMatchObject({
    unknown_tools: [{ name: "wire_money", calls: 1 }],
    unexercised_rules: ["short_query"],
  });
  expect(summary.rules[1]).toMatchObject({ rule_id: "own_profile", checked: 1, violated: 1, undecided: 1, rate: 1 });
});

test.each([
  [5, "0.005%", "0.0021% to 0.012%"],
  [0, "0%", "0% to 0.0038%"],
])("%i violations in 100,000 conversations show as %s", (violated, rateText, intervalText) => {
  const checked = 100_000;
  const interval = computeWilsonInterval(violated, checked);
  const cells = formatRateCells({ violated, checked, undecided: 0, rate: violated / checked, interval });
  expect(cells.slice(1, 3)).toEqual([rateText, intervalText]);
});

function createToolSpan(traceId, start, attributes) {
  const values = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.id": traceId, ...attributes };
  const span = {
    ...{
      traceId,
      spanId: `${traceId}-${start}`,
      name: "execute_tool",
      startTimeUnixNano: `${1_790_000_000 + start}000000000`,
    },
    attributes: Object.entries(values).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  };
  return { resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] };
}

test.each(STORE_KINDS)("on %s, a session's traces are joined across files and partitions", async (kind) => {
  const store = await createStore(kind);
  const sessions = Array.from({ length: 12 }, (_, index) => `session-${index}`);
  // Each refund is within the bound of 100, and only a session's two together exceed it.
  const createFile = (turn) =>
    sessions.map((session) =>
      createToolSpan(`${session}-trace-${turn}`, turn, {
        ...{ "session.id": session, "user.id": "u1", "gen_ai.tool.name": "refund" },
        ...{ "gen_ai.tool.call.arguments": JSON.stringify({ ...refund, amount: 60 }), "gen_ai.tool.call.result": "{}" },
      }),
    );
  const summary = await runShards(store, [createFile(2), createFile(1)], { fixture, spanPartitionCount: 5 });
  expect(summary).toMatchObject({ calls: 24, conversations: { total: 12, fail: 12 } });
  expect(await getStoredConversation(store, "t", "session-3")).toMatchObject({ violations: [{ call_index: 1 }] });
  expect(await store.query((db) => db.selectFrom("trace_spans").selectAll().execute())).toEqual([]);
});
