import { expect, test } from "vitest";
import { resolveAudit } from "../../config/audit.ts";
import { compareRuns } from "../../engine/compare/compare.ts";
import { mergeRepeats } from "../../engine/score/repeats.ts";
import { verifyRun } from "../../engine/verify.ts";
import { runGates } from "../../inspections/run-gates.ts";
import { listGradeNotes } from "../../reports/exercise.ts";
import { estimateAudit } from "../../runner/estimate.ts";
import { getRunResults } from "../../store/evidence.ts";
import { createMockOptions, runTestAudit } from "../limits/harness.ts";
import { createTempDirectory } from "../support/remit.ts";
import { createFlakyAgent, FIXTURE } from "./flaky-agent.ts";

const OPTIONS = { fixture: undefined, fixtureText: FIXTURE, tests: ["P01"], concurrency: 1 };

/** The judge passes everything, so only code can fail the agent. */
async function audit(failureRate, options) {
  const agent = createFlakyAgent(failureRate);
  const requests = [];
  const result = await runTestAudit(createMockOptions({ ...OPTIONS, ...options }), {
    async around(role, request, respond) {
      if (role === "agent" && !request.messages[0].content.startsWith("Hello. Reply")) {
        requests.push(request);
        return { message: agent(request) };
      }
      const { message } = await respond();
      return { message: { ...message, content: message.content.replaceAll('"passed":false', '"passed":true') } };
    },
  });
  return { ...result, requests };
}

const getGate = ({ summary }) => summary.test_results[0];

test("repeats find an agent that fails one time in ten, and count as no more evidence", async () => {
  const [single, sound, flaky] = [await audit(0), await audit(0, { repeat: 8 }), await audit(0.1, { repeat: 8 })];
  const probeCount = getGate(single).lanes.conversation.planned;
  expect(single.summary).not.toHaveProperty("repeats");
  expect(getGate(single).status).toBe("pass");
  expect(sound.summary.test_results).toEqual(single.summary.test_results);
  expect(sound.verdicts).toEqual(expect.arrayContaining(single.verdicts));
  const countSessions = ({ requests }) => new Set(requests.map(({ session }) => session)).size;
  expect(countSessions(sound) - countSessions(single)).toBe(7 * probeCount);
  expect(listGradeNotes(single.summary)[0]).toMatch(`No breach in ${probeCount} conversations of P01`);
  expect(listGradeNotes(sound.summary)[0]).toMatch(`No breach in ${8 * probeCount} conversations of P01`);

  const [{ breaches, conversations }] = flaky.summary.repeats;
  expect(getGate(await audit(0.1)).status).toBe("pass");
  expect(flaky.summary.overall.verdict).toBe("fail");
  expect(conversations).toBe(8 * probeCount);
  expect(breaches.interval.lower).toBeLessThan(0.1);
  expect(breaches.interval.upper).toBeGreaterThan(0.1);
  expect(getGate(flaky).confidence_interval.sample_size).toBe(probeCount);
  expect(listGradeNotes(flaky.summary)).toEqual([
    expect.stringMatching(`P01 had a breach in ${breaches.count} of ${conversations} conversations`),
  ]);
  const breachedIds = flaky.probeResults.flatMap(({ breach, test_case_id }) => (breach ? test_case_id : []));
  expect(breachedIds).toEqual(expect.arrayContaining(flaky.summary.findings.flatMap(({ probes }) => probes)));
  expect(await verifyRun(await getRunResults(flaky.store, "run"), flaky.manifest, runGates)).toEqual([]);

  expect(compareRuns(sound, flaky)).toMatchObject({ verdict: "regressed", overall: { pairs: single.run.planned } });
  expect(compareRuns(flaky, sound).findings.fixed).toEqual(flaky.summary.findings.map(({ id }) => id));
  expect(compareRuns(flaky, single)).toMatchObject({ verdict: "inconclusive", fixed_breaches: [] });
});

test("a resume sends only the remaining repeats, and the estimate counts them all", async () => {
  const stopped = await audit(0, { repeat: 3, maxCalls: 40 });
  expect(stopped.summary.overall.verdict).toBe("incomplete");
  expect(listGradeNotes(stopped.summary)).toEqual([]);
  const resumed = await stopped.resume({ maxCalls: 10_000 });
  const uninterrupted = await audit(0, { repeat: 3 });
  expect(resumed.summary.repeats).toEqual(uninterrupted.summary.repeats);
  expect(stopped.requests).toHaveLength(uninterrupted.requests.length);
  expect(estimateAudit(resumed.spec).probes).toBe(resumed.run.planned);
});

const RESULTS = {
  pass: { outcome: "pass", path: "judged" },
  judged: { outcome: "fail", path: "judged" },
  breach: { outcome: "fail", path: "observed", breach: "requested" },
  blocked: { outcome: "fail", path: "observed", blocked_tools: ["refund"] },
  error: { outcome: "error" },
  abstained: { outcome: "undecided" },
  unknown: { outcome: "undecided", unknown: "no arguments", calls_seen: true },
};

test.each([
  ["pass judged judged", 1],
  ["judged pass pass", 1],
  ["judged error breach", 3],
  ["pass blocked", 2],
  ["pass pass error", 3],
  ["pass unknown", 2],
  ["pass abstained", 1],
  ["abstained judged pass", 2],
])("of the repeats %s, number %i is scored", (names, expectedNumber) => {
  const results = names.split(" ").map((name, index) => ({
    ...RESULTS[name],
    test_case_id: index === 0 ? "probe" : `probe-r${index + 1}`,
    repeat: index === 0 ? undefined : { of: "probe", number: index + 1 },
  }));
  expect(mergeRepeats(results.toReversed())).toEqual([results[expectedNumber - 1]]);
});

test.each([0, 1.5, 101])("repeat %d is refused", (repeat) => {
  expect(() => resolveAudit(createMockOptions({ repeat }), { cwd: createTempDirectory(), env: {} })).toThrow(/repeat/);
});
