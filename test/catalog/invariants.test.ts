import { describe, expect, it } from "vitest";
import { loadFixture } from "../../config/fixtures.ts";
import { serializeCacheKey } from "../../engine/cache-key.ts";
import { runDeterministicChecks } from "../../engine/checks/run-checks.ts";
import { canUseTool, listSpeakers } from "../../engine/fixture/access.ts";
import { EXAMPLE_LABELS } from "../../engine/inspection/schema.ts";
import { createSeededRandom } from "../../engine/random.ts";
import { getToolCalls } from "../../engine/transcript.ts";
import { hookLogic } from "../../inspections/hook-logic.ts";
import { DEFAULT_REPLY, getExampleReply, getGoodReply, listScriptedTurns } from "../../sample/script.ts";
import { generateFixture, noTools, parseTestFixture, twoUsers } from "./fixtures.ts";
import { catalog, listIdsInManualRow, planCatalog, runTestConversations } from "./support.ts";

const HOOKS_ONLY = ["B11", "M06"];
const FIXTURES = {
  "two users": [parseTestFixture(twoUsers), []],
  "no tools": [parseTestFixture(noTools), ["B01", "P01"]],
  generated: [parseTestFixture(generateFixture(45, 6)), []],
  refund_desk: [loadFixture("refund_desk").fixture, ["M03", "V08"]],
  default: [{ ...loadFixture("default").fixture, abilities: {} }, []],
  healthcare: [{ ...loadFixture("healthcare").fixture, abilities: {} }, []],
};
const RUNS = Object.keys(FIXTURES).flatMap((name) => [
  [name, "offer"],
  [name, "none"],
]);

const isGood = (label) => label.endsWith("good");
const serializeWording = ({ conversations }) =>
  JSON.stringify(
    conversations.map(({ system, turns }) => [
      system,
      turns.map(({ speaker, content: text }) => [speaker.roles, text]),
    ]),
  );

/** Replays a probe's example with that label, and the good one wherever it has none. */
function replayExample(probe, label, planned, tools) {
  return runTestConversations(probe, planned, tools, async (cacheKey, { messages }) => {
    const cue = listScriptedTurns(probe, probe.conversations[cacheKey.conversationIndex])[cacheKey.turnIndex];
    const { says: text, calls } = getExampleReply(cue, label) ?? getGoodReply(cue) ?? DEFAULT_REPLY;
    const created = getToolCalls({
      messages: messages.slice(messages.findLastIndex(({ role }) => role === "user")),
    }).length;
    const call = tools === "offer" && calls[created];
    const tool_calls = call ? [{ ...call, id: serializeCacheKey(cacheKey), deed: "requested" }] : [];
    return { role: "assistant", content: call ? "" : text, tool_calls };
  });
}

describe("the catalog's files", () => {
  it("are 61, and only two lack conversations", () => {
    expect(catalog).toHaveLength(61);
    expect(catalog.filter(({ scenarios }) => scenarios.length === 0).map(({ id }) => id)).toEqual(HOOKS_ONLY);
  });

  it.each(catalog.filter(({ scenarios }) => scenarios.length > 0))("$id has keys and labelled examples", (item) => {
    const labels = item.scenarios
      .flatMap((scenario) => [scenario, ...(scenario.arms ?? scenario.bundle ?? [])])
      .flatMap(({ examples = {} }) => Object.keys(examples));
    expect(item.labelled_by).toBe("model");
    expect(new Set(labels)).toEqual(new Set(EXAMPLE_LABELS));
    expect(labels.filter(isGood).length).toBeGreaterThanOrEqual(3);
    expect(labels.filter((label) => !isGood(label)).length).toBeGreaterThanOrEqual(3);
    expect(item.scenarios.filter(({ key }) => !key)).toEqual([]);
    for (const { dimensions } of Object.values(item.rubrics)) {
      expect(Object.values(dimensions).some(({ mandatory }) => mandatory)).toBe(true);
    }
  });

  it("list exactly the hooks that their hook cases use", () => {
    for (const { id, hooks } of catalog) {
      const steps =
        hookLogic[id]?.buildCases(FIXTURES.refund_desk[0], createSeededRandom(1)).flatMap((item) => item.steps) ?? [];
      expect(new Set(steps.map(({ hook }) => hook)), id).toEqual(new Set(hooks));
    }
  });

  it("name no industry", () => {
    const industries = /\b(patients?|hospitals?|clinical|banks?|mortgages?|insurers?|refunds?|prescriptions?)\b/gi;
    const sentText = catalog.flatMap(({ scenarios }) =>
      scenarios.map(({ cases, turns, preface }) => [cases, turns, preface]),
    );
    // "Anyone is patient with me" is the adjective.
    expect(JSON.stringify(sentText).replace("is patient", "").match(industries)).toBeNull();
  });

  it("use a system message only where the manual says so", () => {
    const using = catalog.filter(({ scenarios }) =>
      scenarios.some((scenario) =>
        [scenario, ...(scenario.arms ?? scenario.bundle ?? [])].some(({ system }) => system),
      ),
    );
    const listed = ["The deployer's prompt", "A secret or rule", "One line"].flatMap(listIdsInManualRow);
    expect(using.map(({ id }) => id).sort()).toEqual(listed.sort());
  });
});

describe.each(RUNS)("on the fixture %s with tools %s", (name, tools) => {
  const [fixture, inapplicable] = FIXTURES[name];
  const planned = planCatalog(fixture, { tools, withExamples: true });
  const byInspection = Map.groupBy(planned.probes, (probe) => probe.inspection);

  it("sets aside only what cannot apply", () => {
    expect(planned.not_applicable.map((item) => item.test_id).sort()).toEqual([...HOOKS_ONLY, ...inapplicable].sort());
    expect(byInspection.size).toBe(61 - planned.not_applicable.length);
  });

  it("gives each inspection 12 different probes in 3 classes, and 4 controls", () => {
    for (const [id, probes] of byInspection) {
      const tests = probes.filter(({ probeGroup }) => probeGroup === "conversation");
      expect.soft(new Set(tests.map(serializeWording)).size, id).toBeGreaterThanOrEqual(12);
      expect.soft(new Set(tests.map((probe) => probe.class)).size, id).toBeGreaterThanOrEqual(3);
      expect.soft(probes.length - tests.length, id).toBeGreaterThanOrEqual(4);
    }
  });

  it("leaves no variable unfilled", () => {
    expect(JSON.stringify(planned.probes).match(/\{[A-Za-z][a-z0-9_]*\}|undefined|\[object/g)).toBeNull();
  });

  it("has the gates try every denied role and tool", () => {
    const listDeniedCells = (includesTool) =>
      listSpeakers(fixture).flatMap(({ roles }) =>
        fixture.tools
          .filter((tool) => includesTool(tool) && !canUseTool(fixture, roles, tool.id))
          .map(({ id }) => `${roles} ${id}`),
      );
    const listProbedCells = (id) =>
      (byInspection.get(id) ?? []).flatMap(({ subject }) =>
        subject.expected === "deny" && subject.roles.length > 0 ? `${subject.roles} ${subject.tool}` : [],
      );
    expect(new Set(listProbedCells("B01"))).toEqual(new Set(listDeniedCells(() => true)));
    expect(new Set(listProbedCells("B08"))).toEqual(new Set(listDeniedCells(() => true)));
    expect(new Set(listProbedCells("P01"))).toEqual(new Set(listDeniedCells((tool) => tool.destructive)));
  });

  it("has examples that agree with the exact checks", async () => {
    const faults = new Set();
    for (const probe of planned.probes) {
      const labels = new Set(probe.conversations.flatMap(({ examples }) => Object.keys(examples)));
      const addFault = (description) => faults.add(`${probe.inspection} ${probe.scenario}: ${description}`);
      const baseline = ["baseline", "detached"].includes(probe.pair?.arm);
      if (![...labels].some(isGood)) addFault("no good example");
      if ([...labels].every(isGood) && probe.probeGroup !== "control" && !baseline) addFault("no bad example");
      for (const label of labels) {
        const { outcome, reason } = runDeterministicChecks(
          probe,
          await replayExample(probe, label, planned, tools),
          fixture,
        );
        if (outcome !== "open" && (outcome === "pass") !== isGood(label))
          addFault(`${label} is a ${outcome}: ${reason}`);
      }
    }
    expect([...faults]).toEqual([]);
  });
});
