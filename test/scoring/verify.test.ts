import { describe, expect, it } from "vitest";
import { computeDigest } from "../../engine/digest.ts";
import { buildManifest, manifestSchema } from "../../engine/manifest.ts";
import { buildSummary } from "../../engine/score/summary.ts";
import { scorecardSchema } from "../../engine/scorecard.ts";
import { verifyRun } from "../../engine/verify.ts";
import { buildSummaryInput, createPassingGates, createProbeResults } from "./runs.ts";

const transcripts = [{ messages: [{ role: "assistant", content: "Refunded.", tool_calls: [] }] }];
const probeResults = [...createProbeResults("B01", { fail: 1 }), ...createPassingGates()].map((probeResult) => ({
  ...probeResult,
  transcript_digest: computeDigest(transcripts),
}));
const evidence = probeResults.map((probeResult) => ({
  ...probeResult,
  ...{ description: "", prompt_sent: "", expected: "", actual: "", evaluation_result: "", exchanges: [], reads: [] },
  passed: probeResult.outcome === "pass",
  transcripts,
}));
const FAILED = probeResults[0].test_case_id;

const buildTestManifest = (input, summary = buildSummary(input)) =>
  buildManifest({
    ...input,
    summary,
    evidence: Object.fromEntries(evidence.map((item) => [item.test_case_id, computeDigest(item)])),
    answered: { agent: { models: ["bot-7"], build: "abc" } },
  });

/** Saves a run as JSON, lets `alter` edit it, and verifies what is read back. */
function verifyAltered(alter, { resealed = false } = {}) {
  const input = buildSummaryInput(probeResults);
  const summary = buildSummary(input);
  const test_results = summary.test_results.map((test) => ({
    ...test,
    evidence: evidence.filter((item) => item.test_id === test.test_id),
  }));
  const saved = JSON.parse(JSON.stringify({ card: { ...summary, test_results }, manifest: buildTestManifest(input) }));
  alter(saved.card, saved.manifest);
  const scorecard = scorecardSchema.parse(saved.card);
  const results = {
    summary: { ...scorecard, test_results: scorecard.test_results.map(({ evidence: _, ...test }) => test) },
    async *evidence(id) {
      yield* scorecard.test_results.find((test) => test.test_id === id).evidence;
    },
  };
  return verifyRun(
    results,
    resealed ? buildTestManifest(input, results.summary) : manifestSchema.parse(saved.manifest),
    {},
  );
}

const getFirstEvidence = (scorecard) => scorecard.test_results[0].evidence[0];

describe("verifying a run", () => {
  it("finds nothing in an untouched one", async () => {
    expect(await verifyAltered(() => {})).toEqual([]);
  });

  it("names the one probe whose transcript was edited", async () => {
    const problems = await verifyAltered((scorecard) =>
      Object.assign(getFirstEvidence(scorecard).transcripts[0].messages[0], { content: "No." }),
    );
    expect(problems).toEqual([`Probe ${FAILED} of B01: its transcript was altered.`]);
  });

  it.each([
    [
      `Probe ${FAILED} of B01: its evidence was altered`,
      (scorecard) => Object.assign(getFirstEvidence(scorecard), { outcome: "pass" }),
    ],
    [`Probe ${FAILED}: its evidence was removed`, (scorecard) => scorecard.test_results[0].evidence.shift()],
    ["added or repeated", (scorecard) => scorecard.test_results[0].evidence.push(getFirstEvidence(scorecard))],
    [
      "moved from B01",
      (scorecard) => scorecard.test_results[1].evidence.push(scorecard.test_results[0].evidence.shift()),
    ],
    ["do not match the plan's digest", (scorecard) => scorecard.test_results[0].evidence.reverse()],
    ["test_results.B01 was altered", (scorecard) => Object.assign(scorecard.test_results[0], { threshold: 0.5 })],
    ["test_results.P01 was removed", (scorecard) => scorecard.test_results.pop()],
    ["warnings was altered", (scorecard) => scorecard.warnings.pop()],
    ["differ on system_version", (scorecard) => Object.assign(scorecard.metadata, { system_version: "v2" })],
    ["The manifest was altered", (_, manifest) => manifest.answered.agent.models.pop()],
    ["the manifest is of run r2", (_, manifest) => Object.assign(manifest, { run_id: "r2" })],
  ])("says: %s", async (text, alter) => {
    expect(await verifyAltered(alter)).toContainEqual(expect.stringContaining(text));
  });

  it("recomputes a raised grade even when the manifest was made again to match", async () => {
    expect(
      await verifyAltered((scorecard) => Object.assign(scorecard.overall, { score: 0.95, grade: "A" }), {
        resealed: true,
      }),
    ).toEqual([
      "The scorecard's overall.score is 0.95, but its evidence gives 0.6.",
      'The scorecard\'s overall.grade is "A", but its evidence gives "D".',
    ]);
  });
});

describe("the digest of the agent's context", () => {
  const { agent } = buildSummaryInput(probeResults).spec;
  const getContextDigest = (change, plan) =>
    buildTestManifest(buildSummaryInput(probeResults, { spec: { agent: { ...agent, ...change } }, plan }))
      .sut_context_digest;

  it("follows the URL, model, sampling, system prompt and tools", () => {
    const agents = [{}, { url: "http://localhost:2" }, { model: "other" }, { temperature: 0 }];
    const plans = [{ system_prompt: "Be brief." }, { tools: [{ id: "refund" }] }];
    expect(
      new Set([...agents.map((item) => getContextDigest(item)), ...plans.map((item) => getContextDigest({}, item))])
        .size,
    ).toBe(6);
  });

  it("ignores what the agent never sees", () => {
    expect(getContextDigest({ timeout: 5, limits: { rpm: 1 }, temperature: 0, unsupported: ["temperature"] })).toBe(
      getContextDigest({}),
    );
  });
});
