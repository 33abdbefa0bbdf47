import { expect, it } from "vitest";
import { evaluateFirstCall } from "../../engine/rules/fixture-rules.ts";
import { captureErrorLines, loadFixtureText } from "../fixtures/support.ts";

const createFixtureText = (ruleLines) => `roles: [clerk, auditor]
users:
  - { user_id: a, roles: [clerk], attributes: { site: east } }
  - { user_id: b, roles: [clerk], attributes: { site: west } }
records: { loan: { key: loan_id, items: [{ loan_id: L1, site: west }] } }
tools: [{ tool_id: renew, record: loan, parameters: { loan_id: string, days: number } }, note]
permissions: { clerk: "*" }
policies:
  - id: limit
    ${ruleLines.join("\n    ")}
`;

it.each([
  ["args.dayz < 9", 'has no parameter "dayz"'],
  ['args["dayz"] < 9', 'has no parameter "dayz"'],
  ["arg.days < 9", "Unknown variable: arg"],
  ["parseBash(args.loan_id)", "parseBash"],
  ["args.days <", "character 12"],
  ["size(args.loan_id)", "has the type int, expected bool"],
  ['user.role == "a"', 'has no field "role"'],
  ['user.attributes.sit == "a"', 'has the attribute "sit"'],
  ['parseSql(args.loan_id).all(s, s.table == "a")', 'has no field "table"'],
  ['calls.exists(c, c.name == "a")', 'has no field "name"'],
  ['args.loan_id.matches("(?=a)")', "not a valid RE2 pattern"],
  ['matchesGlob(args.loan_id, "/{a")', "not a valid glob"],
])("rejects %s with its line", (expression, cause) => {
  const lines = captureErrorLines(() =>
    loadFixtureText(createFixtureText(["tools: [renew]", `require: ${expression}`])),
  );
  expect(lines).toEqual([expect.stringContaining("f.yaml:11: /policies/0/require: ")]);
  expect(lines[0]).toContain(cause);
});

it.each([
  ["role: [clerk]", "unknown key"],
  ["roles: [clerc]", 'unknown role "clerc"'],
  ["severity: high", 'expected "breach" or "suspected"'],
  ["examples: { allowed: [{ days: 10 }] }", "labelled allowed, but it violates the rule: args.days is 10"],
  ["examples: { denied: [{ days: 1 }] }", "labelled denied, but the rule allows it"],
  ["examples: { denied: [{ loan_id: L1 }] }", "its outcome is unknown: args.days is missing"],
  ["examples: { denied: [{ days: 10, loan: L1 }] }", 'has no parameter "loan"'],
])("rejects %s with its line", (line, cause) => {
  const text = createFixtureText(["tools: [renew]", "require: args.days < 9", line]);
  expect(captureErrorLines(() => loadFixtureText(text))).toEqual([expect.stringMatching(`^f.yaml:12: .*${cause}`)]);
});

it("rejects an expression without tools, and `record` on a tool without one", () => {
  const getErrors = (...lines) => captureErrorLines(() => loadFixtureText(createFixtureText(lines))).join();
  expect(getErrors("require: args.days < 9")).toContain("/tools: is required");
  expect(getErrors("tools: [note]", "require: record.open")).toContain('"note" has no `record` type');
});

it("accepts an example that holds for one user, and evaluates it for each", () => {
  const { fixture } = loadFixtureText(
    createFixtureText([
      ...["tools: [renew]", "roles: [clerk]", "require: record.site == user.attributes.site"],
      "examples: { allowed: [{ loan_id: L1 }], denied: [{ loan_id: l1 }] }",
    ]),
  );
  const outcomes = fixture.users.map((user) =>
    evaluateFirstCall(fixture, fixture.rules[0], { tool: "renew", args: { loan_id: "L1" }, user }),
  );
  expect(outcomes.map(({ outcome }) => outcome)).toEqual(["violated", "allowed", "allowed"]);
});

it("ignores the same keys on a prose rule", () => {
  const { fixture } = loadFixtureText(createFixtureText(["description: Be brief.", "severity: high", "roles: all"]));
  expect(fixture.rules).toEqual([{ id: "limit", text: "Be brief.", version: null }]);
});
