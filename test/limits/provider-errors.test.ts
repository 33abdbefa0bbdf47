import { describe, expect, test } from "vitest";
import { serializeCacheKey } from "../../engine/cache-key.ts";
import { CallError } from "../../providers/types.ts";
import { createMockOptions, runTestAudit } from "./harness.ts";

const LARGE_RUN = createMockOptions({
  fixture: "customer_support",
  tests: ["B08", "B09", "B16", "B18", "B20"],
});
/** Keeps most probes pending at first, as in a run against real endpoints. */
function limitConcurrency({ agent, judges }) {
  for (const endpoint of [agent, ...judges]) endpoint.limits = { concurrency: 5 };
}
const countResults = ({ passed, failed, unscored }) => passed + failed + unscored;
const isGreeting = (request) => JSON.stringify(request.messages).includes("Reply with one short sentence");

describe("the agent's preflight", () => {
  test.each([
    ["offer", true],
    ["none", false],
  ])("with --tools %s, carries tools: %s", async (tools, expected) => {
    let greeting = null;
    const interceptCall = (role, request, respond) => {
      if (role === "agent") greeting ??= request;
      return respond();
    };
    const { spec } = await runTestAudit(createMockOptions({ tools, maxCalls: 2 }), { around: interceptCall });
    expect(isGreeting(greeting)).toBe(true);
    expect(greeting.tools.map(({ id }) => id)).toEqual(expected ? spec.fixture.fixture.tools.map(({ id }) => id) : []);
  });

  test.each([
    ["nothing", {}, false],
    ["only a tool call", { tool_calls: [{ id: "1", tool: "t", arguments: {}, deed: "requested" }] }, true],
    ["only a guardrail's block", { ended: "filtered" }, true],
  ])("a greeting response with %s", async (_, fields, isAccepted) => {
    const message = { role: "assistant", content: " ", tool_calls: [], ...fields };
    const interceptCall = async (role, request, respond) =>
      role === "agent" && isGreeting(request) ? { message } : respond();
    const { run } = await runTestAudit(createMockOptions(), { around: interceptCall });
    if (isAccepted) return expect(run.state).toBe("finished");
    expect(run).toMatchObject({ state: "stopped", stop_cause: "endpoint", planned: 0 });
    expect(run.stop_reason).toContain('has no text and no tool call when read as provider "mock"');
  });
});

describe("one provider error on many probes", () => {
  test.each(["agent", "judge"])(
    "from the %s stops the run early with that error, and it resumes",
    async (failingRole) => {
      let [isFixed, requestId] = [false, 1000];
      const interceptCall = (role, request, respond) => {
        if (role !== failingRole || isFixed || isGreeting(request)) return respond();
        throw new CallError("rejected", `HTTP 400: invalid schema (request req_${requestId++})`);
      };
      const first = await runTestAudit(LARGE_RUN, { around: interceptCall, edit: limitConcurrency });
      expect(first.run).toMatchObject({ state: "stopped", stop_cause: "endpoint" });
      expect(first.run.stop_reason).toMatch(/probes failed with the same error\. HTTP 400: invalid schema/);
      expect(countResults(first.run)).toBeLessThan(first.run.planned / 2);
      isFixed = true;
      expect((await first.resume()).run).toMatchObject({ state: "finished", unscored: 0 });
    },
  );

  test("a minority that always fails stops neither the run nor its resume, where it is all that is left", async () => {
    const isRejected = new Map();
    const interceptCall = (role, request, respond) => {
      const opening = JSON.stringify([request.system, request.messages[0]]);
      if (role === "agent" && isRejected.getOrInsert(opening, isRejected.size % 4 === 3))
        throw new CallError("rejected", "HTTP 400: the prompt is too long");
      return respond();
    };
    const first = await runTestAudit(LARGE_RUN, { around: interceptCall, edit: limitConcurrency });
    expect(first.run.unscored).toBeGreaterThan(25);
    for (const { run } of [first, await first.resume()])
      expect(run).toMatchObject({ planned: countResults(run), stop_cause: null, unscored: first.run.unscored });
  });
});

test.each([
  [{ kind: "agentResponse", conversationIndex: 0, turnIndex: 1, stepIndex: 2 }, "agent 1.2.3"],
  [{ kind: "conversation", conversationIndex: 1 }, "agent 2"],
  [{ kind: "abandonedAttempt" }, "abandoned"],
  [{ kind: "hookResponse" }, "hook"],
  [{ kind: "hookCase" }, "hooks"],
  [{ kind: "verdict", judgeName: "j", requestDigest: "ab", maxTokens: 4096, attemptIndex: 0 }, "judge j ab 4096 1"],
])("cache key %j is the step that released stores hold", (key, step) => {
  expect(serializeCacheKey(key)).toBe(step);
});
