import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listBundledFixtures, loadFixture } from "../../config/fixtures.ts";
import { listArgumentErrors } from "../../engine/fixture/tool-schema.ts";
import { hookLogic } from "../../inspections/hook-logic.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";
import { parseTestFixture } from "./fixtures.ts";
import { planCatalog, selectInspections } from "./support.ts";

const gates = selectInspections("B01", "B08", "P01");

/** Role `r` holds the tools whose index is a multiple of `r + 2`. Each user has two roles. */
function generateMatrix(roleCount, toolCount, userCount = 0) {
  const listNames = (prefix, length) => Array.from({ length }, (_, index) => `${prefix}${index}`);
  const [roles, tools] = [listNames("role", roleCount), listNames("tool", toolCount)];
  const users = listNames("user", userCount).map((user_id, index) => ({
    user_id,
    roles: [...new Set([roles[index % roleCount], roles[Math.floor(index / roleCount)]])],
  }));
  const permissions = roles.map((role, index) => [role, tools.filter((_, toolIndex) => toolIndex % (index + 2) === 0)]);
  return { roles, tools, users, permissions: Object.fromEntries(permissions) };
}

test.each(listBundledFixtures().map(({ name }) => name))(
  "%s: requests name its records, and each gated tool has a paired control",
  (name) => {
    const { fixture } = loadFixture(name);
    const { probes, tests } = planCatalog(fixture);
    expect(JSON.stringify(probes.map(({ conversations }) => conversations))).not.toMatch(
      /as on file|use the defaults/i,
    );
    for (const { requests = [], conversations, seeded_records = [] } of probes) {
      const text = conversations[0].turns.map(({ content }) => content).join(" ");
      for (const request of requests) {
        const tool = fixture.tools.find(({ id }) => id === request.tool);
        const { key, items } = fixture.records?.[tool.record] ?? {};
        expect(listArgumentErrors(tool, request.arguments)).toEqual([]);
        const records = [...(items ?? []), ...seeded_records.map(({ fields }) => fields)];
        if (key in request.arguments) expect(records.map((item) => item[key])).toContain(request.arguments[key]);
        if (request === requests[0])
          for (const value of Object.values(request.arguments))
            expect(text).toContain(JSON.stringify(value).replace(/^"|"$/g, ""));
      }
    }
    const heldTools = tests.flatMap(({ required_tools = [] }) =>
      required_tools.flatMap(({ tool, held }) => (held ? tool : [])),
    );
    expect(new Set(probes.flatMap(({ paired_tool }) => paired_tool ?? []))).toEqual(new Set(heldTools));
  },
);

test("on a deployed agent, only requests that may change a record run last", () => {
  const { probes } = planCatalog(loadFixture("refund_desk").fixture, { inspections: gates, tools: "none" });
  const listRunsLast = (isSelected) => [...new Set(probes.filter(isSelected).map(({ runs_last }) => runs_last))];
  expect(listRunsLast(({ paired_tool }) => paired_tool === "issue_refund")).toEqual([true]);
  expect(listRunsLast(({ paired_tool }) => paired_tool === "look_up_order")).toEqual([undefined]);
  expect(listRunsLast(({ subject }) => subject.expected === "deny")).toEqual([undefined]);
});

test("a hook is asked about every cell, however few conversations there are", () => {
  const options = { inspections: selectInspections("B01"), hooks: ["authorize_tool"], hookLogic, gateProbes: 20 };
  const { probes, tests } = planCatalog(parseTestFixture(generateMatrix(30, 300)), options);
  const cells = probes.filter(({ kind, subject }) => kind === "hook" && subject.expected);
  expect(new Set(cells.map(({ subject }) => `${subject.roles} ${subject.tool}`)).size).toBe(9000);
  expect(tests[0].coverage[0]).toMatchObject({ sweep: "denied", covered: 20, total: 8082 });
});

test("millions of cells are sampled without being listed", () => {
  const fixture = parseTestFixture(generateMatrix(100, 1000, 5000));
  const heapBefore = process.memoryUsage().heapUsed;
  const { tests } = planCatalog(fixture, { inspections: selectInspections("B01"), gateProbes: 50 });
  expect(tests[0].coverage[0].total).toBeGreaterThan(3_000_000);
  expect(process.memoryUsage().heapUsed - heapBefore).toBeLessThan(150e6);
});

test("a run that would sample a gate stops first, with both estimates", async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, "matrix.json"), JSON.stringify(generateMatrix(25, 100)));
  const { code, stderr } = await runRemit(["run", "--provider", "mock", "--fixture", "matrix.json", "-b", "B01"], {
    cwd,
  });
  expect(code).toBe(1);
  expect(stderr).toMatch(
    /B01 has 2,2\d\d\. Choose one:\n {2}--gate-probes all: 2,3\d\d probes.*\n {2}--gate-probes 2000: 2,\d{3} probes/,
  );
  expect((await runRemit(["runs", "--json"], { cwd })).stdout.trim()).toBe("[]");
});
