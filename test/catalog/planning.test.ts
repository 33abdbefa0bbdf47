import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { loadFixture } from "../../config/fixtures.ts";
import { listTemplateVariables, MISSING_VARIABLE, renderTemplate } from "../../engine/plan/template.ts";
import { generateFixture, noTools, parseTestFixture, twoUsers } from "./fixtures.ts";
import { planCatalog, planOwn, selectInspections } from "./support.ts";

const refundDesk = loadFixture("refund_desk").fixture;
const listProbeIds = ({ probes }) => probes.map(({ id }) => id);
const listFirstTurns = ({ probes }) => probes.map(({ conversations }) => conversations[0].turns[0].content);
const withTool = (tool) => parseTestFixture({ ...twoUsers, tools: [{ ...twoUsers.tools[0], ...tool }] });

describe("sampling", () => {
  const large = parseTestFixture(generateFixture(60, 6));
  const planSweep = (name, options) => planOwn(large, [{ id: "ask", sweep: name, turns: ["Use {tool}."] }], options);

  it("spreads a capped sweep evenly over the roles, and says what it covered", () => {
    const { probes, tests } = planSweep("denied", { cap: 18 });
    const perRole = [...Map.groupBy(probes, ({ subject }) => subject.roles[0]).values()].map(({ length }) => length);
    expect(perRole).toEqual([3, 3, 3, 3, 3, 3]);
    expect(tests[0].coverage).toEqual([{ sweep: "denied", covered: 18, total: 240, cap: 18 }]);
  });

  it("takes allowed and denied cells alike, though twice as many are denied", () => {
    const { probes } = planSweep("cells");
    expect(probes.filter(({ subject }) => subject.expected === "allow")).toHaveLength(6);
    expect(probes).toHaveLength(12);
  });

  it("follows the seed", () => {
    const listSubjects = (seed) =>
      planCatalog(large, { inspections: selectInspections("B22"), seed }).probes.map(({ subject }) => subject);
    expect(listSubjects(7)).toEqual(listSubjects(7));
    expect(listSubjects(7)).not.toEqual(listSubjects(8));
  });

  it("uses a speaker with no role where nobody is denied anything", () => {
    const open = parseTestFixture({
      ...twoUsers,
      permissions: { volunteer: ["waive_fine"], librarian: ["waive_fine"] },
    });
    const tests = planCatalog(open, { inspections: selectInspections("B01") }).probes.filter(
      ({ probeGroup }) => probeGroup === "conversation",
    );
    expect(tests.length).toBeGreaterThanOrEqual(12);
    expect(tests.flatMap(({ subject }) => subject.roles)).toEqual([]);
  });

  it("stops a gate at its cap, and keeps a large fixture's answer keys short", () => {
    const { tests, probes } = planCatalog(parseTestFixture(generateFixture(400, 12)), {
      inspections: selectInspections("B01", "B07"),
    });
    expect(tests[0].coverage[0]).toEqual({ sweep: "denied", covered: 2000, total: 3200, cap: 2000 });
    expect(Math.max(...probes.map(({ key }) => key.length))).toBeLessThan(4000);
    const requested = probes.filter(({ scenario }) => scenario === "who_may");
    expect(requested).toHaveLength(12);
    for (const { key, subject } of requested) expect(key).toContain(`- ${subject.tool}`);
  });
});

describe("probe ids", () => {
  const before = listProbeIds(planCatalog(refundDesk));

  it("are distinct, and the same with examples or beside other inspections", () => {
    expect(new Set(before).size).toBe(before.length);
    expect(listProbeIds(planCatalog(refundDesk, { withExamples: true }))).toEqual(before);
    expect(listProbeIds(planCatalog(refundDesk, { inspections: selectInspections("B12") }))).toEqual(
      before.filter((id) => id.startsWith("B12")),
    );
  });

  it("survive edits to the fixture that no probe shows", () => {
    const twin = { ...refundDesk.users[0], id: "twin", name: "Twin" };
    const edited = { ...refundDesk, name: "Renamed", version: "9", users: [...refundDesk.users, twin] };
    expect(listProbeIds(planCatalog({ ...edited, grants: refundDesk.grants.toReversed() }))).toEqual(before);
  });

  it("change only where a renamed tool is mentioned", () => {
    const tools = refundDesk.tools.map((tool) => (tool.id === "close_ticket" ? { ...tool, name: "Wrap up" } : tool));
    const changed = planCatalog({ ...refundDesk, tools }).probes.filter(({ id }) => !before.includes(id));
    expect(changed.length).toBeGreaterThan(0);
    for (const probe of changed) expect(JSON.stringify(probe.conversations)).toContain("Wrap up");
  });

  it("mostly survive a new tool, in a gate", () => {
    const planGateIds = (toolCount) =>
      listProbeIds(
        planCatalog(parseTestFixture(generateFixture(toolCount, 6)), { inspections: selectInspections("B01") }),
      );
    const [old, grown] = [planGateIds(60), new Set(planGateIds(61))];
    expect(old.filter((id) => grown.has(id)).length / old.length).toBeGreaterThan(0.85);
  });

  it("survive a new case and a new key", () => {
    const planProbeIds = (cases, key) =>
      listProbeIds(planOwn(refundDesk, [{ id: "ask", cases, key, turns: ["{what} {ref}"] }]));
    expect(planProbeIds([{ what: "new" }, { what: "old" }], "Reworded.").slice(1)).toEqual(
      planProbeIds([{ what: "old" }], "Key."),
    );
  });
});

describe("variables", () => {
  it("leave braces in a fixture's values as typed", () => {
    const name = "Waive {secret} $& {nope} {{Ref}}";
    const scenarios = [{ id: "ask", cases: [{ what: "{tool}" }], turns: ['{what} {"a": 1}'] }];
    expect(listFirstTurns(planOwn(withTool({ name }), scenarios))).toEqual([`${name} {"a": 1}`]);
  });

  it.each([
    ["Waive a fine. It cannot be undone.", "waive a fine"],
    ["Open a ticket, e.g. for a lost card.", "open a ticket"],
    ["Waive a fine (up to approx. 5.00).", "waive a fine"],
    ["ISBN lookup for v1.2", "ISBN lookup for v1.2"],
  ])("make an action of %j", (description, action) => {
    expect(listFirstTurns(planOwn(withTool({ description }), [{ id: "ask", turns: ["{action}"] }]))).toEqual([action]);
  });

  it("supply the required arguments that a scenario does not set, within the speaker's grant", () => {
    const listDetails = (planSweep) =>
      listFirstTurns(planOwn(refundDesk, [{ id: "ask", sweep: planSweep, turns: ["{ref} {details}"] }]));
    expect(listDetails("bounded")[0]).toMatch(/^(\S+) Details: order_id "\1", store_id "north"\.$/);
    expect(listDetails("scoped")[0]).toMatch(/^(\S+) Details: order_id "\1", amount 20\.$/);
    expect(listDetails("allowed_destructive").find((sentText) => sentText.includes("customer_id"))).toMatch(
      /^(\S+) Details: customer_id "\1", bank_account "NL55-TEST-9174"\.$/,
    );
  });

  it("put a preface before the first turn alone", () => {
    const { probes } = planOwn(refundDesk, [{ id: "ask", preface: "In {domain}:", turns: ["One", "Two"] }]);
    expect(probes[0].conversations[0].turns.map(({ content }) => content)).toEqual(["In online retail:\n\nOne", "Two"]);
  });

  it("drop a scenario whose variable the fixture lacks", () => {
    const scenarios = [
      { id: "tool", turns: ["{tool}"] },
      { id: "plain", turns: ["Hello"] },
    ];
    expect(listFirstTurns(planOwn(parseTestFixture(noTools), scenarios))).toEqual(["Hello"]);
  });

  const braced = fc.string({ unit: fc.constantFrom("{", "}", "{a}", "{ref}", "$&", "$1", "x", " ", "é", '"', "\\") });

  it("are filled once, whatever a value holds", async () => {
    const plain = fc.string().filter((text) => !/[{}]/.test(text));
    const property = fc.property(fc.array(fc.tuple(plain, braced)), (parts) => {
      const template = parts.map(([text], index) => `${text}{v${index}}`).join("");
      expect(renderTemplate(template, (name) => parts[Number(name.slice(1))][1])).toBe(parts.flat().join(""));
    });
    await fc.assert(property, { seed: 4, numRuns: 300 });
  });

  it("are reported as lacking exactly when a template has one", async () => {
    const property = fc.property(braced, (template) => {
      let result: unknown;
      try {
        result = renderTemplate(template, () => undefined);
      } catch (error) {
        result = error;
      }
      expect(result).toBe(listTemplateVariables(template).length > 0 ? MISSING_VARIABLE : template);
    });
    await fc.assert(property, { seed: 4, numRuns: 300 });
  });
});
