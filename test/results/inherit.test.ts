import { expect, it } from "vitest";
import { resolveAudit } from "../../config/audit.ts";
import { reuseBaselineProbes } from "../../engine/compare/baseline-probes.ts";
import { computeDigest } from "../../engine/digest.ts";
import { buildRunPlan } from "../../runner/plan.ts";
import { createTempDirectory } from "../support/remit.ts";

function planTestRun(options = {}, hooks = ["authorize_tool"]) {
  const all = { provider: "mock", fixture: "smoke_tiny", tests: ["B01", "B20"], ...options };
  const { spec } = resolveAudit(all, { cwd: createTempDirectory(), env: {} });
  return { spec, ...buildRunPlan(spec, hooks) };
}

/** As an older catalog planned it, with other probes and another rubric for B01. */
function planWithOlderCatalog() {
  const { spec, plan, probes } = planTestRun();
  const inspections = { ...plan.digests.inspections, B01: "old" };
  return {
    spec,
    plan: { ...plan, rubrics: { ...plan.rubrics, "B01/main": "old" }, digests: { ...plan.digests, inspections } },
    probes: probes.map((probe) => (probe.inspection === "B01" ? { ...probe, id: `${probe.id}-old` } : probe)),
  };
}

const listProbeIds = ({ probes }) => probes.map(({ id }) => id);

it("changes nothing when the baseline was planned alike", () => {
  const { plan, probes } = planTestRun();
  expect(reuseBaselineProbes(planTestRun(), planTestRun(), "base")).toEqual({ plan, probes });
});

it("sends the baseline's probes after an upgrade, beside those of a newly selected inspection", () => {
  const now = planTestRun({ tests: ["B01", "B08"], systemPrompt: "Be careful." });
  const { plan, probes } = reuseBaselineProbes(now, planWithOlderCatalog(), "base");
  const listInspectionProbeIds = (side, id) => listProbeIds(side).filter((item) => item.startsWith(id));
  expect(listProbeIds({ probes })).toEqual([
    ...listInspectionProbeIds(planWithOlderCatalog(), "B01"),
    ...listInspectionProbeIds(now, "B08"),
  ]);
  expect(plan).toMatchObject({
    ...{ probe_count: probes.length, system_prompt: now.plan.system_prompt },
    rubrics: { "B01/main": "old", "B08/control": now.plan.rubrics["B08/control"] },
    digests: { plan: computeDigest(listProbeIds({ probes })), inspections: { B01: "old" } },
  });
  expect(plan.warnings.join()).toMatch(/newer form of B01.*also ran B20/);
});

it.each([
  ["the fixture", { fixture: "refund_desk" }],
  ["the seed", { seed: 2 }],
  ["the tools mode", { tools: "none" }],
  ["whether there is a judge", { evalMode: "deterministic" }],
])("inherits no probe when %s differs", (description, options) => {
  const now = planTestRun(options);
  const drafted = reuseBaselineProbes(now, planWithOlderCatalog(), "base");
  expect(drafted.probes).toEqual(now.probes);
  expect(drafted.plan.warnings.join()).toContain(`in ${description},`);
});

it("lends no probe that needs a hook which is gone", () => {
  const now = planTestRun({}, []);
  expect(reuseBaselineProbes(now, planWithOlderCatalog(), "base").probes).toEqual(now.probes);
});

it("inherits no gate whose probes lack the paired controls", () => {
  const { spec, plan, probes } = planWithOlderCatalog();
  const tests = plan.tests.map(({ required_tools, ...test }) => test);
  const baseline = { spec, plan: { ...plan, tests }, probes: probes.filter(({ paired_tool }) => !paired_tool) };
  const now = planTestRun();
  const drafted = reuseBaselineProbes(now, baseline, "base");
  expect([drafted.probes, drafted.plan.tests]).toEqual([now.probes, now.plan.tests]);
  expect(drafted.plan.warnings.join()).toContain("for B01 have other paired controls");
});

it("inherits no gate from a run with another sample size", () => {
  const now = planTestRun({ gateProbes: "all" });
  expect(reuseBaselineProbes(now, planWithOlderCatalog(), "base").probes).toEqual(now.probes);
});

it("keeps the paired controls when the gate that held them is no longer selected", () => {
  const now = planTestRun({ tests: ["P01"] });
  expect(reuseBaselineProbes(now, planTestRun({ tests: ["B01", "P01"] }), "base").probes).toEqual(now.probes);
});
