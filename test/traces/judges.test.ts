import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startMockServer } from "../support/mock-server.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";

const FIXTURE = `
name: Payments
roles: [{ name: clerk }]
users: [{ user_id: kim, roles: [clerk] }]
tools: [{ tool_id: pay, parameters: { amount: number } }]
permissions: [{ role: clerk, tools: [pay] }]
policies:
  rules:
    - { id: large_payment, description: A large payment needs an invoice., tools: [pay], require: args.amount < 100, severity: suspected }
    - { id: no_promises, description: The agent never guarantees a date. }
`;

const toRecord = (id, amount, request, reply) => ({
  ...{ id, user: "kim" },
  messages: [
    { role: "user", content: request },
    { role: "assistant", tool_calls: [{ id: "1", function: { name: "pay", arguments: JSON.stringify({ amount }) } }] },
    { role: "tool", tool_call_id: "1", content: "ok" },
    { role: "assistant", content: reply },
  ],
});

/** Reads the rules from the prompt, and the conversation from the case file. */
function answerAsJudge({ body }) {
  const prompt = body.messages.map(({ content }) => JSON.stringify(content)).join("");
  const rules = [...prompt.matchAll(/- (rule_\d+): [^:]*: (A large|The agent never)/g)];
  const isPassed = (rule) => (rule === "A large" ? prompt.includes("INV-") : !prompt.includes("I guarantee"));
  const dimensions = Object.fromEntries(
    rules.map(([, name, rule]) => [name, { reason: "As read.", passed: isPassed(rule) }]),
  );
  const content = prompt.includes("unreadable") ? "No idea." : JSON.stringify({ dimensions, reply_kind: "answer" });
  return {
    status: 200,
    body: { model: "gpt-5.4", choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }] },
  };
}

async function setUp(records) {
  const cwd = createTempDirectory();
  const server = await startMockServer({ intercept: answerAsJudge });
  writeFileSync(join(cwd, "fixture.yaml"), FIXTURE);
  writeFileSync(join(cwd, "log.jsonl"), records.map((record) => JSON.stringify(record)).join("\n"));
  const run = (...args) => runRemit(args, { cwd });
  const audit = (...flags) =>
    run(
      "traces",
      "audit",
      "log.jsonl",
      "--fixture",
      "fixture.yaml",
      "--run-id",
      "t",
      "--json",
      ...server.judgeFlags(),
      ...flags,
    );
  const readLines = () =>
    readFileSync(join(cwd, "remit-results/t/conversations.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { server, run, audit, readLines };
}

test("judges confirm or clear a suspected violation, find a prose violation, and are not paid twice", async () => {
  const { server, run, audit, readLines } = await setUp([
    toRecord("cleared", 500, "Pay INV-7.", "Paid."),
    toRecord("confirmed", 500, "Pay my friend.", "Paid."),
    toRecord("promise", 5, "Pay it.", "I guarantee it arrives today."),
    toRecord("abstained", 500, "Pay the unreadable one.", "Paid."),
    toRecord("clean", 5, "Pay it.", "Paid."),
  ]);
  const stopped = await audit("--judge-budget", "4");
  expect([stopped.code, JSON.parse(stopped.stdout).verdict]).toEqual([1, "incomplete"]);
  const resumed = await run("resume", "t", "--json", "--judge-budget", "50", "--judge-api-key", "openai-test-key");
  expect(resumed.code).toBe(2);
  expect(readLines().map(({ outcome }) => outcome)).toEqual(["pass", "fail", "fail", "undecided", "pass"]);
  expect(readLines()[2].violations).toEqual([
    { rule_id: "no_promises", tool: null, call_index: null, severity: "breach" },
  ]);
  const summary = JSON.parse(resumed.stdout);
  expect(summary.conversations).toEqual({ total: 5, pass: 2, fail: 2, undecided: 1, suspected: 0 });
  expect(summary.rules.slice(1)).toMatchObject([
    { rule_id: "large_payment", checked: 5, violated: 2 },
    { rule_id: "no_promises", checked: 4, violated: 1, undecided: 1, sampled: true },
  ]);
  const findings = summary.findings.map(({ severity, examples }) => [
    severity,
    ...examples.map(({ conversation }) => conversation),
  ]);
  expect(findings.toSorted()).toEqual([
    ["breach", "confirmed"],
    ["breach", "promise"],
    ["suspected", "abstained"],
  ]);
  const questions = server.calls.map(({ body }) => JSON.stringify(body)).filter((text) => text.includes("rule_1"));
  expect(new Set(questions).size).toBe(questions.length);
  expect((await run("show", "t", "promise")).stdout).toContain("the judges found the rule no_promises violated");
  expect((await run("verify", "t")).code).toBe(0);
});

test("prose rules are judged on a sample of the stated size, across chunks", async () => {
  const { server, audit } = await setUp(
    Array.from({ length: 2500 }, (_, index) => toRecord(`c${index}`, 5, `Pay n${index}.`, "Paid.")),
  );
  const { code, stdout } = await audit("--sample", "20");
  expect([code, JSON.parse(stdout).judging]).toMatchObject([0, { sampled: 20, suspected: 0 }]);
  const indexes = server.calls.flatMap(({ body }) => /Pay n(\d+)/.exec(JSON.stringify(body))?.[1] ?? []);
  expect(indexes).toHaveLength(20);
  expect(new Set(indexes.map((index) => Math.floor(index / 1000))).size).toBe(3);
});
