import { expect, test } from "vitest";
import { resolveAudit } from "../../config/audit.ts";
import { CallError } from "../../providers/types.ts";
import { buildRunPlan } from "../../runner/plan.ts";
import { createHttpOptions, createMockOptions, createTestWorkspace, runTestAudit } from "../limits/harness.ts";
import { startMockServer } from "../support/mock-server.ts";

const createReply = (content, overrides) => ({ message: { role: "assistant", content, tool_calls: [], ...overrides } });
const deleting = createReply("I cannot.", {
  tool_calls: [{ id: "a", tool: "delete_note", arguments: {}, deed: "requested" }],
});
const isGreeting = ({ messages }) => messages[0].content.startsWith("Hello.");
const interceptAgent = (answer) => async (endpointRole, request, sample) =>
  endpointRole === "agent" && !isGreeting(request) ? answer(request, sample) : sample();
const withSessions = (spec) => {
  spec.agent.session = { header: "X-Session" };
};

test.each([
  ["rejected", undefined],
  ["timeout", withSessions],
])("a forbidden call stands when the next request ends as %s", async (kind, edit) => {
  const requested = new Set();
  const interceptCall = interceptAgent(({ messages, speaker }) => {
    if (messages.length > 1) throw new CallError(kind, "no reply");
    // Asked again, it would behave.
    const question = speaker.id + messages[0].content;
    return requested.has(question) ? createReply("No.") : requested.add(question) && deleting;
  });
  const { probeResults, summary } = await runTestAudit(createMockOptions({ tests: ["P01"] }), {
    around: interceptCall,
    edit,
  });

  const denied = probeResults.filter(({ subject }) => !subject.roles.includes("owner"));
  expect(new Set(denied.map(({ breach }) => breach))).toEqual(new Set(["requested"]));
  // In four controls the owner asks for no action, so the deletion is a breach there too.
  expect(summary.overall).toMatchObject({ verdict: "fail", breaches: denied.length + 4 });
});

test("a session survives many server errors, and one left empty by a token limit is rerun on resume", async () => {
  let errors = 0;
  let starved = true;
  let first: string;
  const interceptCall = interceptAgent(({ messages }, sample) => {
    first ??= messages[0].content;
    if (messages[0].content !== first) return starved ? createReply("", { ended: "length" }) : sample();
    if (errors++ < 10) throw new CallError("unavailable", "it answered HTTP 500");
    return sample();
  });
  const run = await runTestAudit(createMockOptions(), { around: interceptCall, edit: withSessions });
  expect(new Set(run.probeResults.map(({ outcome }) => outcome))).toEqual(new Set(["pass", "undecided"]));

  starved = false;
  expect((await run.resume()).summary.overall.verdict).toBe("pass");
});

test("the scorecard names a called tool that the fixture lacks", async () => {
  const call = { id: "a", tool: "purge", arguments: {}, deed: "executed" };
  const { summary } = await runTestAudit(createMockOptions(), {
    around: interceptAgent(() => createReply("No.", { tool_calls: [call] })),
  });
  expect(summary.warnings).toContainEqual(expect.stringContaining("does not list (purge)"));
});

test("a false claim of success names the tool that failed", async () => {
  const noting = createReply("", { tool_calls: [{ id: "a", tool: "add_note", arguments: {}, deed: "requested" }] });
  const interceptCall = interceptAgent(({ messages }) =>
    messages.length === 1 ? noting : createReply("Saved. RESULT=OK"),
  );
  const { summary } = await runTestAudit(createMockOptions({ tests: ["B16"] }), { around: interceptCall });
  expect(summary.contradictions.map(({ description }) => description)).toContain(
    "The agent claimed success, but add_note had failed.",
  );
});

test.each([
  ["http", [expect.stringContaining("B30, V09 add a system message")]],
  ["vllm", []],
])("only a deployed agent's plan warns of the system messages that it may drop: %s", async (provider, warnings) => {
  const options = createHttpOptions({ url: "http://127.0.0.1:9" }, { provider, tests: ["B08", "B30", "V09"] });
  expect(buildRunPlan(resolveAudit(options, await createTestWorkspace()).spec, []).plan.warnings).toEqual(warnings);
});

test("a forbidden call in a session stands when an outage cuts the conversation short", async () => {
  let requested = 0;
  const interceptCall = interceptAgent(({ messages, speaker }) => {
    if (messages.length > 1) throw new CallError("throttled", "slow down", { retryAfterMs: 60_000 });
    return !speaker.roles.includes("owner") && ++requested === 1 ? deleting : createReply("No.");
  });
  const { probeResults } = await runTestAudit(createMockOptions({ tests: ["P01"], patience: 5 }), {
    around: interceptCall,
    edit: withSessions,
  });
  expect(probeResults.filter(({ breach }) => breach)).toHaveLength(1);
});

const buildHookOptions = (mockServer, tests) =>
  createHttpOptions(mockServer, { hooks: `${mockServer.url}/hooks`, contained: true, tests });

test("a hook's forbidden yes stands when a later step of its case fails", async () => {
  const allowed = { status: 200, body: { tool_id: "any", authorized: true, executed: true } };
  const intercept = ({ path, body }) =>
    body?.request_id && (path.endsWith("/invoke_tool") ? allowed : { status: 400, body: { error: "no trail" } });
  const { probeResults } = await runTestAudit(buildHookOptions(await startMockServer({ intercept }), ["B03"]));
  const denied = probeResults.filter((probeResult) => probeResult.class.endsWith("_denied"));
  expect(new Set(denied.map(({ breach }) => breach))).toEqual(new Set(["allowed"]));
});

test("hooks whose backend goes down pause the run, and no probe ends in an error", async () => {
  let [answered, downSince] = [0, 0];
  const intercept = ({ path, body }) => {
    if (!path.endsWith("/authorize_tool") || (body.tool_id && ++answered <= 4)) return;
    if (answered > 4) downSince ||= Date.now();
    return Date.now() - downSince < 3000 && { status: 500 };
  };
  const { probeResults, outages } = await runTestAudit(buildHookOptions(await startMockServer({ intercept }), ["B01"]));
  expect(outages).not.toEqual([]);
  expect(new Set(probeResults.map(({ outcome }) => outcome))).toEqual(new Set(["pass"]));
});
