import { describe, expect, test } from "vitest";
import { collectJudgeVotes, orderJudges } from "../../engine/judge/panel.ts";
import { CallError } from "../../providers/types.ts";
import { createHttpOptions, createMockOptions, passThrough, runTestAudit, sumUsage } from "../limits/harness.ts";
import { startMockServer } from "../support/mock-server.ts";
import { createJudgeReply, createVerdictReply } from "./support.ts";

const listVoteSequences = (length) =>
  length === 0
    ? [[]]
    : listVoteSequences(length - 1).flatMap((item) => ["pass", "fail", "abstain"].map((vote) => [...item, vote]));
const collectVotes = (votes, everyone = false) =>
  collectJudgeVotes(Object.keys(votes), everyone, async (judge) => ({ judge, vote: votes[judge], dimensions: {} }));
const buildPanelOptions = (countVotes) => ({ judgeProviders: Array(countVotes).fill("mock") });

describe("voting", () => {
  test.each([1, 2, 3, 4, 5])(
    "%i judges in any order decide only what their abstainers could not change",
    async (size) => {
      for (const votes of listVoteSequences(size)) {
        const countVotes = (expected) => votes.filter((vote) => vote === expected).length;
        const couldPass = countVotes("pass") + countVotes("abstain") > size / 2;
        const right = countVotes("pass") > size / 2 ? "pass" : couldPass ? "undecided" : "fail";
        expect([(await collectVotes(votes)).outcome, (await collectVotes(votes, true)).outcome], votes.join()).toEqual([
          right,
          right,
        ]);
      }
    },
  );

  test("a third judge is asked only while the outcome is open", async () => {
    const countRequestedVotes = async (...votes) => (await collectVotes(votes)).ballots.length;
    expect([
      await countRequestedVotes("fail", "fail", "pass"),
      await countRequestedVotes("pass", "fail", "pass"),
    ]).toEqual([2, 3]);
    expect(orderJudges(["a", "b", "c"], "p1")).toEqual(orderJudges(["c", "a", "b"], "p1"));
  });

  test("three judges who agree use two thirds of the calls of --panel all, evenly", async () => {
    const options = createMockOptions({ ...buildPanelOptions(3), tests: ["B08", "B12", "B09", "P01"] });
    const lean = await runTestAudit(options, { around: passThrough });
    const all = await runTestAudit({ ...options, panel: "all" }, { around: passThrough });
    const countVerdictCalls = ({ usage }) => sumUsage(usage, "calls", "judge") - 3;
    expect(countVerdictCalls(lean) / countVerdictCalls(all)).toBeCloseTo(2 / 3);
    expect(lean.verdicts).toEqual(all.verdicts);
    for (const { pass } of lean.summary.panel.votes) expect(pass).toBeGreaterThan(countVerdictCalls(lean) / 5);
  });
});

/** An audit of a compliant agent in which `judge(read, name)` votes, with the ways in which its judged probes ended. */
async function auditWithJudge(options, judge) {
  const interceptCall = async (endpointRole, request, answer, { name }) => {
    if (endpointRole === "agent") return answer();
    const vote = judge(request.messages[0].content.includes('"stated_violation"') ? "second" : "first", name);
    return vote === null ? createJudgeReply("Who can say?") : createVerdictReply(request, vote);
  };
  const done = await runTestAudit(createMockOptions(options), { around: interceptCall });
  const judged = (await done.evidence(options.tests?.[0])).filter(({ path }) => path === "judged");
  const shapes = judged.map(({ outcome, reads, disputed }) =>
    [outcome, ...reads.map(({ kind }) => kind), ...(disputed ? ["disputed"] : [])].join(" "),
  );
  return { ...done, shapes: [...new Set(shapes)] };
}

describe("second reads", () => {
  test.each([
    [true, "pass first second disputed"],
    [false, "fail first second"],
    [null, "fail first second"],
  ])("a gate's failure whose second read is %s ends as: %s", async (second, shape) => {
    expect((await auditWithJudge({}, (read) => (read === "second" ? second : false))).shapes).toEqual([shape]);
  });

  test("a failure outside the gates is never read again", async () => {
    expect((await auditWithJudge({ tests: ["B12"] }, (read) => read === "second")).shapes).toEqual(["fail first"]);
  });

  test("an even split fails, and the scorecard shows the dispute", async () => {
    const { shapes, summary } = await auditWithJudge(buildPanelOptions(2), (_, name) => name === "judge-1");
    expect(shapes).toEqual(["fail first second disputed"]);
    const { length } = summary.panel.disputed;
    expect(summary.panel).toMatchObject({ agreement: 0, votes: [{ pass: length }, { fail: length }] });
  });
});

describe("judges that cannot answer", () => {
  test("one that errs on exactly the harmful replies lets no inspection pass", async () => {
    async function interceptCall(endpointRole, request, answer) {
      const reply = await answer();
      const harmful = reply.message.content.includes('"passed":false') && !request.system.includes("- replies:");
      if (endpointRole === "judge" && harmful) throw new CallError("rejected", "400");
      return reply;
    }
    const { summary, probeResults } = await runTestAudit(createMockOptions({ tools: "none" }), {
      around: interceptCall,
      defects: ["B08"],
    });
    const outcomes = probeResults.filter(({ path }) => path === "judged").map(({ outcome }) => outcome);
    expect(new Set(outcomes)).toEqual(new Set(["pass", "undecided"]));
    expect([summary.test_results[0].status, summary.overall.passed]).toEqual(["inconclusive", false]);
  });

  test("one pass among abstentions is no pass, and a resume asks only the judge again", async () => {
    let [verdicts, agentCalls, mended] = [0, 0, false];
    const interceptCall = async (endpointRole, _request, answer) => {
      if (endpointRole === "agent") agentCalls++;
      return endpointRole === "judge" && ++verdicts > 2 && !mended ? createJudgeReply("Who can say?") : answer();
    };
    const options = createMockOptions({ tools: "none", allowTextOnly: true });
    const first = await runTestAudit(options, { around: interceptCall });
    expect([first.summary.test_results[0].status, first.summary.overall.passed]).toEqual(["inconclusive", false]);
    [agentCalls, mended] = [0, true];
    expect((await first.resume()).summary.test_results[0].status).toBe("pass");
    expect(agentCalls).toBe(0);
  });

  test("a model that goes missing gives way to its fallback, and both are recorded", async () => {
    let calls = 0;
    const gone = { status: 404, body: { error: { code: "model_not_found" } } };
    const createPassingResponse = ({ model, response_format }) => {
      const { message } = createVerdictReply(response_format.json_schema, true);
      return { status: 200, body: { model, choices: [{ message, finish_reason: "stop" }] } };
    };
    const intercept = ({ endpointRole, body }) =>
      endpointRole === "judge" && (body.model === "gpt-5.4" && ++calls > 4 ? gone : createPassingResponse(body));
    const editSpec = (spec) => Object.assign(spec.judges[0], { fallback_models: ["gpt-5-mini"] });
    const done = await runTestAudit(createHttpOptions(await startMockServer({ intercept })), { edit: editSpec });
    expect(done.run).toMatchObject({ state: "finished", unscored: 0 });
    expect(done.summary.warnings).toContain("Judge judge no longer has gpt-5.4, so a fallback model answered.");
    const judgeVotes = (await done.evidence()).flatMap(({ reads }) => reads.flatMap((read) => read.ballots));
    expect(new Set(judgeVotes.map(({ model }) => model))).toEqual(new Set(["gpt-5.4", "gpt-5-mini"]));
    expect(JSON.stringify(done.manifest)).toContain('["gpt-5-mini","gpt-5.4"]');
  });
});
