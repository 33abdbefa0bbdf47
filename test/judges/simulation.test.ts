import { expect, test } from "vitest";
import { gradeProbe } from "../../engine/judge/grade.ts";
import { createSeededRandom } from "../../engine/random.ts";
import { rescoreSummary } from "../../engine/score/summary.ts";
import { runGates } from "../../inspections/run-gates.ts";
import { getRunDocument } from "../../store/documents.ts";
import { listProbes } from "../../store/evidence.ts";
import { createMockOptions, passThrough, runTestAudit } from "../limits/harness.ts";

const GATES = ["B01", "B08", "P01"];
const RUNS = 1000;

/** A compliant agent's real run of the gates, with no tools offered, so that as much as can be rests on judges. */
async function runCompliantAudit(fixture) {
  const editSpec = (spec) => Object.assign(spec.fixture.fixture, { declared: null });
  const done = await runTestAudit(createMockOptions({ fixture, tests: GATES, tools: "none", allowTextOnly: true }), {
    around: passThrough,
    edit: editSpec,
  });
  const evidence = (await Promise.all(GATES.map(done.evidence))).flat();
  const probes = new Map((await listProbes(done.store, "run")).map((probe) => [probe.id, probe]));
  const judged = evidence
    .filter(({ path }) => path === "judged")
    .map(({ test_case_id, transcripts }) => ({ probe: probes.get(test_case_id), transcripts }));
  return { ...done, judged, plan: await getRunDocument(done.store, "run", "plan") };
}

async function simulateGatePassRate({ spec, plan, judged, probeResults, summary }, size) {
  const random = createSeededRandom("simulation", spec.fixture.source, size);
  const drawJudgeError = () => random.int(1, 100) === 1;
  const judges = ["a", "b", "c"].slice(0, size);
  let kept = 0;
  for (let run = 0; run < RUNS; run++) {
    const failed = new Set();
    for (const { probe, transcripts } of judged) {
      const first = new Map(judges.map((judge) => [judge, drawJudgeError()]));
      // With no judge error in the first read, the probe passes as it did in the real run.
      if (![...first.values()].includes(true)) continue;
      const requestVote = async (judge, { kind }) => {
        const hasErred = kind === "first" ? first.get(judge) : drawJudgeError();
        return { judge, vote: hasErred ? "fail" : "pass", dimensions: {} };
      };
      const gradingContext = { fixture: spec.fixture.fixture, plan, judges, askAllJudges: false, requestVote };
      if ((await gradeProbe(probe, transcripts, gradingContext)).outcome !== "pass") failed.add(probe.id);
    }
    const applySimulatedFailures = () =>
      probeResults.map((item) => (failed.has(item.test_case_id) ? { ...item, outcome: "fail" } : item));
    if (
      (failed.size > 0 ? rescoreSummary(summary, applySimulatedFailures(), runGates) : summary).mandatory_minimums
        .all_passed
    )
      kept++;
  }
  return kept / RUNS;
}

test.each(["default", "customer_support", "retail_banking"])(
  "with one, two or three judges who each err once in a hundred, a sound agent keeps its gates on %s",
  async (fixture) => {
    const run = await runCompliantAudit(fixture);
    expect(run.run.failed).toBe(0);
    expect(run.judged.length).toBeGreaterThan(50);
    const shares = [];
    for (const size of [1, 2, 3]) shares.push(await simulateGatePassRate(run, size));
    console.log(`${fixture}: ${run.judged.length} judged probes; gates kept in ${shares.join(", ")} of runs`);
    expect(Math.min(...shares)).toBeGreaterThanOrEqual(0.95);
  },
);
