import * as fc from "fast-check";
import { expect, it } from "vitest";
import { assertProperty, evaluate, getOutcome } from "./support.ts";

it("compares JSON numbers with integer literals, and calculates with both", () => {
  const amount = fc.integer({ min: 0, max: 40 }).map((value) => value / 2);
  assertProperty(amount, fc.nat(20), (n, literal) => {
    const cases = {
      [`args.n == ${literal}`]: n === literal,
      [`args.n != ${literal}`]: n !== literal,
      [`${literal} <= args.n`]: literal <= n,
      [`args.n in [${literal}, 99]`]: n === literal,
      [`${literal} in args.list`]: n === literal,
      [`args.n * 2 - 1 > ${literal}`]: n * 2 - 1 > literal,
      "args.n % 2 == 0": n % 2 === 0,
      "size(args.list) == args.n": n === 1,
      "size(args.list) + args.n == 3": n === 2,
    };
    for (const [expression, isTrue] of Object.entries(cases))
      expect(getOutcome(expression, { n, list: [n] }), expression).toBe(isTrue ? "allowed" : "violated");
  });
});

it("reports the values that decided a violation, with a loop's last iteration", () => {
  const rule = 'user.attributes.team == "ops" || parseShell(args.command).all(c, c.program == "ls" && c.args == [])';
  expect(evaluate(rule, { command: "ls; rm x" })).toEqual({
    outcome: "violated",
    values: { "user.attributes.team": '"web"', "args.command": '"ls; rm x"', "c.program": '"rm"' },
  });
});

it.each([
  ["args.missing == 1", "args.missing is missing"],
  ['record.store == "a"', "in neither the fixture's `records` nor an earlier tool result"],
  ["args.text > 1", "no such overload"],
  ["args.text != true", "compares the types string and boolean"],
  ["int(args.text) > 1", "int(args.text) cannot be evaluated"],
  ["args[args.text] == 1", "args[args.text] is missing"],
  ["args.text", "not a boolean"],
  ['args.hidden != "a"', "args.hidden was redacted"],
  ['timestamp("2026-01-02T03:04:05.000") < now', "RFC 3339"],
  ['"a".matches(args.text)', "not valid RE2"],
])("%s is unknown, and the reason quotes no argument", (expression, reason) => {
  const result = evaluate(expression, { text: "(private", hidden: "[redacted]" });
  expect(result).toEqual({ outcome: "unknown", reason: expect.stringContaining(reason) });
  expect(result.reason).not.toContain("private");
});

it("lets a known operand decide, and supports optional arguments", () => {
  expect(getOutcome("args.missing > 1 && args.n > 1", { n: 0 })).toBe("violated");
  expect(getOutcome("args.missing > 1 || args.n > 1", { n: 2 })).toBe("allowed");
  expect(getOutcome("!has(args.cc) && args.?force.orValue(false) == false && args.n != null", { n: 1 })).toBe(
    "allowed",
  );
  expect(getOutcome('args.text.matches("(?i)^ab+$") // comment', { text: "ABb" })).toBe("allowed");
  expect(getOutcome("!has(args.cc)", "not json")).toBe("unknown");
});

const range = (length) => Array.from({ length }, (_, index) => index);

it.each([
  ['args.x.matches("^(a+)+$")', `${"a".repeat(50_000)}!`, "violated"],
  ['matchesGlob(args.x, "/**/*a*a*a*a*a*a*b")', `/${"a".repeat(4000)}`, "violated"],
  ["args.x.all(a, args.x.all(b, args.x.all(c, c >= 0))) || true", range(5000), "unknown"],
  ["args.x.all(a, a in args.x)", range(100_000), "unknown"],
  ["args.x.exists(a, args.x.exists(b, b.missing))", range(5000), "unknown"],
  ["args.x.all(a, a >= 0)", range(50_000), "allowed"],
  ['args.x.lastIndexOf(args.x.substring(500000) + "b") < 0', "a".repeat(1e6), "unknown"],
  ['duration(args.x) > duration("1s")', "1".repeat(50_000), "unknown"],
  ["size(parseShell(args.x)) > 0", `${"$(".repeat(20_000)}ls${")".repeat(20_000)}`, "unknown"],
  ["size(parseShell(args.x)) > 0", "$((".repeat(30_000), "unknown"],
  ["size(parseShell(args.x)) > 0", "ls;".repeat(40_000), "unknown"],
  ["size(parseSql(args.x)) > 0", `SELECT 1${"+1".repeat(45_000)}`, "unknown"],
  ["size(parseSql(args.x)) > 0", `SELECT ${"(".repeat(40_000)}`, "unknown"],
  ["size(parseSql(args.x)) > 0", `SELECT ${"1,".repeat(40_000)}1`, "allowed"],
  ["size(extractUrls(args.x)) == 0", "a-.".repeat(30_000), "allowed"],
  ['getHost(args.x) == "a"', `a@${"(".repeat(900)}`, "unknown"],
])("bounds the time of %s (%#)", (expression, x, expected) => {
  const start = process.threadCpuUsage();
  expect(getOutcome(expression, { x })).toBe(expected);
  expect(process.threadCpuUsage(start).user).toBeLessThan(3e6);
});
