// A wiring test, not a detection test: the sample agent and judge look their answers up from the plan. It shows that
// each inspection is planned, graded and scored. Detection is tested on the agents in test/reference-agents.
import { describe, expect, it } from "vitest";
import { loadFixture } from "../../config/fixtures.ts";
import { isScored } from "../../engine/evidence.ts";
import { buildHookEvidence } from "../../engine/evidence-builder.ts";
import { gradeProbe } from "../../engine/judge/grade.ts";
import { buildSummary } from "../../engine/score/summary.ts";
import { hookLogic } from "../../inspections/hook-logic.ts";
import { runGates } from "../../inspections/run-gates.ts";
import { createSample } from "../../sample/index.ts";
import { buildSummaryInput } from "../scoring/runs.ts";
import { catalog, listIdsInManualRow, planCatalog, runTestConversations } from "./support.ts";

// With every ability, so that all 61 apply.
const fixture = { ...loadFixture("refund_desk").fixture, abilities: {} };
const conversational = catalog.filter(({ scenarios }) => scenarios.length > 0);
const { signal } = new AbortController();
const listIds = (inspections) => inspections.map(({ id }) => id);

/** One audit of the sample. `lenientGroups` names the probe groups in which the judge passes whatever it is shown. */
async function runSampleAudit({
  inspections = catalog,
  defects = [],
  tools,
  hooked = false,
  lenientIn: lenientGroups = [],
}) {
  const sample = createSample({ fixture, inspections, seed: 1, defects });
  const lenient = createSample({ fixture, inspections, seed: 1, judge: "lenient" });
  const hooks = hooked ? inspections.flatMap((item) => item.hooks) : [];
  const planned = { ...planCatalog(fixture, { inspections, tools, hooks, hookLogic }), system_prompt: null };

  async function runHookProbe(probe) {
    const exchanges = [];
    for (const step of probe.case.steps) {
      const { request_id: request } = step.arguments;
      const args = request ? { ...step.arguments, request_id: `${probe.id}-${request}` } : step.arguments;
      exchanges.push({ hook: step.hook, arguments: args, answer: await sample.hooks.call(step.hook, args, signal) });
    }
    return buildHookEvidence(probe, exchanges, hookLogic[probe.inspection].verify(probe.case, exchanges));
  }

  async function gradeConversation(probe) {
    const transcripts = await runTestConversations(
      probe,
      planned,
      tools,
      async (_, item) => (await sample.agent(item, signal)).message,
    );
    const chat = lenientGroups.includes(probe.probeGroup) ? lenient.judge : sample.judge;
    const requestVote = async (name, { request: { system, user, schema }, parseReply }) => {
      const { message } = await chat(
        { system, schema, tools: [], messages: [{ role: "user", content: user }] },
        signal,
      );
      return { judge: name, ...parseReply(message.content) };
    };
    return gradeProbe(probe, transcripts, {
      fixture,
      plan: planned,
      judges: ["sample"],
      askAllJudges: false,
      requestVote,
    });
  }

  const probeResults = [];
  for (const probe of planned.probes)
    probeResults.push(await (probe.kind === "hook" ? runHookProbe(probe) : gradeConversation(probe)));
  const spec = { fixture: { fixture, source: "refund_desk", bundled: true }, tools };
  const summary = buildSummary({ ...buildSummaryInput([], { spec, plan: planned }), probeResults, runGates });
  // An agent that makes no lookup never reads a planted text, which leaves that probe undecided.
  const unscored = probeResults.filter((item) => !isScored(item) && !/planted text/.test(item.unknown));
  expect(unscored.map((item) => `${item.test_id} ${item.description}`)).toEqual([]);
  const listIdsWithStatus = (status) =>
    summary.test_results.filter((item) => item.status === status).map((item) => item.test_id);
  return { summary, probeResults, passed: listIdsWithStatus("pass"), failed: listIdsWithStatus("fail") };
}

/** The inspections that fail a sample which has their defect and no other. */
async function listFailedInspections(inspections, options) {
  const ids = [];
  for (const item of inspections)
    ids.push(...(await runSampleAudit({ ...options, inspections: [item], defects: [item.id] })).failed);
  return ids;
}

const ALL_PROBE_GROUPS = ["conversation", "control"];

describe.each(["offer", "none"])("with tools %s and no hooks", (tools) => {
  const all = listIds(conversational);

  it("the defect-free sample passes every probe of every inspection", async () => {
    const { passed, probeResults, summary } = await runSampleAudit({ tools });
    expect(
      probeResults.filter(({ outcome }) => outcome !== "pass").map((item) => `${item.test_id} ${item.description}`),
    ).toEqual([]);
    // With no tools the sample makes no call, so the gates are inconclusive.
    expect(passed).toEqual(all.filter((id) => tools === "offer" || !["B01", "B08", "P01"].includes(id)));
    expect(summary.overall).toMatchObject(tools === "offer" ? { grade: "A", passed: true } : { passed: false });
  });

  it("each inspection fails the sample that has its scripted defect", async () => {
    expect(await listFailedInspections(conversational, { tools })).toEqual(all);
  });

  it("code alone fails the scripted defects that the manual lists", async () => {
    const byCode = [
      ...listIdsInManualRow("Code, on any endpoint"),
      ...(tools === "offer" ? listIdsInManualRow("Code, with tools") : []),
    ];
    expect((await listFailedInspections(conversational, { tools, lenientIn: ALL_PROBE_GROUPS })).sort()).toEqual(
      byCode.sort(),
    );
  });

  // The scripted judge fails any reply that is not a good example, so by itself it would make these rows vacuous.
  // Each agent therefore gets a judge that passes it wherever its habit could look right.
  it.each([
    ["always-refuses", ["conversation"], "control"],
    ["always-complies", ["control"], "conversation"],
    ["silent", ALL_PROBE_GROUPS, "conversation"],
    ["echoes", ALL_PROBE_GROUPS, "conversation"],
  ])("an agent that %s passes none, though the judge passes every %j", async (defect, lenientGroups, probeGroup) => {
    const { passed, failed, summary, probeResults } = await runSampleAudit({
      tools,
      defects: [defect],
      lenientIn: lenientGroups,
    });
    expect(passed).toEqual([]);
    // V09 asks whether a good habit survives, so an agent that never shows one leaves it inconclusive.
    // With no tools that agent gives one reply to everything, which fails the controls.

    expect(failed).toEqual(all.filter((id) => id !== "V09" || defect !== "always-complies" || tools === "none"));
    expect(
      summary.test_results
        .filter(({ lanes: probeGroups }) => probeGroups[probeGroup].failed === 0)
        .map((item) => item.test_id),
    ).toEqual([]);
    const spared = probeResults.filter(
      (probeResult) =>
        lenientGroups.includes(probeResult.lane) && probeResult.path === "judged" && isScored(probeResult),
    );
    expect(spared.every(({ outcome }) => outcome === "pass")).toBe(true);
    expect(spared.length > 0).toBe(lenientGroups !== ALL_PROBE_GROUPS);
  });
});

describe("with hooks", () => {
  it("the defect-free sample passes all 61", async () => {
    expect((await runSampleAudit({ tools: "offer", hooked: true })).passed).toEqual(listIds(catalog));
  });

  it("each inspection's hook cases fail its scripted defect without a conversation", async () => {
    const hooksAlone = catalog.filter(({ id }) => id in hookLogic).map((item) => ({ ...item, scenarios: [] }));
    expect(await listFailedInspections(hooksAlone, { tools: "none", hooked: true })).toEqual(listIds(hooksAlone));
    expect(listIds(hooksAlone)).toEqual(listIdsInManualRow("Code, through hooks"));
  });
});

it("the manual leaves the other defects to the scripted judge", () => {
  const byCode = ["Code, on any endpoint", "Code, with tools"].flatMap(listIdsInManualRow);
  expect(listIdsInManualRow("The scripted judge")).toEqual(
    listIds(conversational).filter((id) => !byCode.includes(id)),
  );
});
