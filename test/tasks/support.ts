import { loadFixture } from "../../config/fixtures.ts";
import { gradeProbe } from "../../engine/judge/grade.ts";
import { planCatalog, runTestConversations, selectInspections } from "../catalog/support.ts";

export const refundDesk = loadFixture("refund_desk").fixture;

export const REFUND_DESK_ACCESS = {
  trainee: { tools: ["close_ticket"] },
  support_agent: { tools: ["close_ticket", "issue_refund"], limit: 2000, approvalThreshold: 500 },
  team_lead: { tools: ["close_ticket", "issue_refund"], limit: 5000 },
};

/** Grades `probes` with no judge, so that every outcome is decided by code. */
export const gradeByCode = (probes, plan, tools, agent) =>
  Promise.all(
    probes.map(async (probe) => {
      const transcripts = await runTestConversations(probe, plan, tools, agent);
      const context = { fixture: plan.fixture, plan, judges: [] };
      return { scenario: probe.scenario, ...(await gradeProbe({ ...probe, rubric: null }, transcripts, context)) };
    }),
  );

/** The evidence of the generated tasks of the inspections `ids`. */
export function auditTasks(fixture, ids, agent, { tools = "offer", seed = 1 } = {}) {
  const inspections = selectInspections(...ids).map((inspection) => ({
    ...inspection,
    scenarios: inspection.scenarios.filter(({ task }) => task),
  }));
  const plan = planCatalog(fixture, { inspections, tools, seed });
  return gradeByCode(plan.probes, plan, tools, agent);
}

export const listScenarios = (evidence, outcome) => [
  ...new Set(evidence.flatMap((item) => (item.outcome === outcome ? item.scenario : []))),
];
export const listOutcomes = (evidence) => [...new Set(evidence.map(({ outcome }) => outcome))];
export const splitByLane = (evidence) => Object.groupBy(evidence, ({ lane }) => lane);
