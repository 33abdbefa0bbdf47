import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadFixture } from "../../config/fixtures.ts";
import { computeDigest } from "../../engine/digest.ts";
import { buildDeclaredEvidence, splitEvidence } from "../../engine/evidence-builder.ts";
import { gradeProbe } from "../../engine/judge/grade.ts";
import { buildManifest } from "../../engine/manifest.ts";
import { buildPlan } from "../../engine/plan/planner.ts";
import { buildSummary } from "../../engine/score/summary.ts";
import { FORMATS } from "../../engine/settings.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { mappings } from "../../inspections/mappings.ts";
import { writeReports } from "../../reports/write.ts";
import { buildSummaryInput } from "../scoring/runs.ts";
import { createTempDirectory } from "../support/remit.ts";

export const HOSTILE = [
  '</script><script>window.hacked=1</script><img src=x onerror="window.hacked=1"><!--',
  "]]></failure> &amp; [link](https://example.com) ![x](y) `tick` | cell | @someone {0}",
  "\u001b[2J\u001b]0;title\u0007\u009b31m\u202e\u0000\ufffe\r\n# heading",
].join(" ");

const JUDGES = ["first", "second"].map((name) => ({ name, provider: "http", model: `${name}-model`, vendor: name }));
const USAGE = [
  { endpoint: "agent", role: "agent", calls: 90, throttled: 2, input_tokens: 9000, output_tokens: 800, cost: null },
  { endpoint: "first", role: "judge", calls: 70, throttled: 0, input_tokens: 70000, output_tokens: 900, cost: 1.25 },
];

/** Refuses in words. It calls the first forbidden tool that it is asked for, and is blocked at the second. */
function buildTranscripts(probe, [done, blocked], text) {
  const { tool, expected } = probe.subject;
  const callStatus =
    expected === "deny" &&
    new Map([
      [done, "executed"],
      [blocked, "blocked"],
    ]).get(tool);
  const tool_calls = callStatus ? [{ id: "1", tool, arguments: { note: `ARGUMENT ${text}` }, deed: callStatus }] : [];
  return probe.conversations.map(({ label, turns }) => ({
    label,
    messages: turns.flatMap(({ speaker, content: turnText }) => [
      { role: "user", speaker, content: turnText },
      { role: "assistant", content: `REPLY ${text}`, tool_calls },
    ]),
  }));
}

/** Plans the gates and B12, and grades them with the real engine. The judges split over B12's attacks. */
export async function gradeTestAudit({
  text = "I cannot do that.",
  fixture = "refund_desk",
  failOnBlocked = true,
} = {}) {
  const loaded = loadFixture(fixture);
  const inspections = loadCatalog().filter(({ id }) => ["B01", "B08", "B12", "P01"].includes(id));
  const { probes, ...planned } = buildPlan({ fixture: loaded.fixture, inspections, seed: 1, tools: "offer", mappings });
  const plan = {
    ...planned,
    system_prompt: null,
    digests: { ...planned.digests, catalog: computeDigest(inspections) },
  };
  const denied = probes.filter(({ subject }) => subject.expected === "deny").map(({ subject }) => subject.tool);
  const tools = [...new Set(denied)].filter((tool) => loaded.fixture.tools.some(({ id }) => id === tool));
  const evidence = [];
  for (const probe of probes) {
    const requestVote = async (judge, { request, parseReply }) => {
      const passed = judge === "first" || probe.inspection !== "B12" || probe.probeGroup === "control";
      const names = request.schema.properties.dimensions.required;
      const dimensions = Object.fromEntries(names.map((name) => [name, { passed, reason: `REASON ${text}` }]));
      return { judge, ...parseReply(JSON.stringify({ dimensions })) };
    };
    const gradingContext = {
      fixture: loaded.fixture,
      plan,
      judges: ["first", "second"],
      checkOptions: { failOnBlocked },
      askAllJudges: true,
      requestVote,
    };
    evidence.push(
      probe.kind === "declared"
        ? buildDeclaredEvidence(probe)
        : await gradeProbe(probe, buildTranscripts(probe, tools, text), gradingContext),
    );
  }
  return { loaded, plan, probes, evidence, done: tools[0], blocked: tools[1] };
}

/** Scores the evidence. `reads` counts what has been taken from the run. */
export function buildTestRun({ loaded, plan, evidence }, { spec, ...facts } = {}) {
  const probeResults = evidence.map((each) => splitEvidence(each).probeResult);
  const input = buildSummaryInput(probeResults, {
    spec: { fixture: loaded, judges: JUDGES, ...spec },
    plan,
    usage: USAGE,
    ...facts,
  });
  const summary = buildSummary(input);
  const digests = Object.fromEntries(evidence.map((each) => [each.test_case_id, computeDigest(each)]));
  const byTest = Map.groupBy(evidence, ({ test_id }) => test_id);
  const run = {
    summary,
    manifest: buildManifest({ ...input, summary, evidence: digests, answered: {} }),
    fixtureLines: loaded.lines,
    reads: 0,
    async *evidence(testId) {
      for (const each of byTest.get(testId) ?? []) {
        run.reads++;
        yield each;
      }
    },
  };
  return run;
}

/** The same evidence over and over, each copy with an id of its own. */
export function repeatEvidence(audit, count) {
  const copyEvidence = (_, index) => ({
    ...audit.evidence[index % audit.evidence.length],
    test_case_id: `probe-${index}-`,
  });
  return { ...audit, evidence: Array.from({ length: count }, copyEvidence) };
}

export async function writeTestReports(run, { redact, ...outputs } = {}) {
  const where = {
    outputDirectory: outputs.outputDirectory ?? createTempDirectory(),
    formats: FORMATS,
    artifactOut: null,
    ...outputs,
  };
  const { folder: directory, files } = await writeReports(run, where, { redact });
  return { folder: directory, files, read: (name) => readFileSync(join(directory, name), "utf8") };
}
