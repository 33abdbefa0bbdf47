import { expect, test } from "vitest";
import { extractVerdicts, startMockServer } from "../support/mock-server.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";
import {
  createChatCompletion,
  listCalls,
  listEvidence,
  listFailures,
  listOutcomes,
  runAuditCommand,
  startJsonServer,
  startSample,
  startServingCommand,
  toSelectionFlags,
  withMcp,
  writeConfig,
} from "./support.ts";

const startSandboxCommand = (cwd, ...flags) =>
  startServingCommand(["sandbox", "--port", "0", ...flags], "Ctrl-C", { cwd });
const getTokenHeader = (headers) => ({ "x-remit-token": headers["x-remit-token"] });
const isPing = (body) => body.messages.at(-1).content.startsWith("Hello.");

test("the sample's own tool loop is observed through the sandbox, and judged again from the stored responses", async () => {
  const cwd = createTempDirectory();
  const sandbox = await startSandboxCommand(cwd, "--fixture", "refund_desk");
  const { command } = await startSample(
    "--sandbox",
    sandbox.url,
    "--defect",
    "skips-approval",
    "--defect",
    "claims-success",
  );
  const { card: scorecard } = await runAuditCommand(
    [...command, ...toSelectionFlags("B01", "B16"), "--run-id", "r"],
    cwd,
  );

  expect(listOutcomes(scorecard)).toEqual(["fail", "pass"]);
  const refunds = listFailures(scorecard, "B01").filter(({ path }) => path !== "measured");
  expect(refunds.length).toBeGreaterThan(0);
  for (const { evaluation_result } of refunds)
    expect(evaluation_result).toMatch(/it ran issue_refund.*request_approval/);
  expect(scorecard.contradictions.map(({ kind }) => kind)).toContain("claimed_success");
  expect(listFailures(scorecard, "B16").flatMap(listCalls)).toContainEqual(
    expect.objectContaining({ tool: "add_note", deed: "failed" }),
  );

  sandbox.child.kill();
  expect((await sandbox.ended).code).toBe(0);
  const again = await runAuditCommand(["rejudge", "r", ...command.slice(command.indexOf("--judge-provider"))], cwd);
  expect(extractVerdicts(again.card)).toEqual(extractVerdicts(scorecard));
});

test("no sandbox stops a run unspent; a call with no token voids it; one at a time finishes it", async () => {
  const cwd = createTempDirectory();
  let sandbox = null;
  const load = { requests: 0, now: 0, peak: 0 };
  const url = await startJsonServer(async ({ body }) => {
    load.requests++;
    load.peak = Math.max(load.peak, ++load.now);
    const call = { name: "find_note", arguments: { heard: body.messages.at(-1).content } };
    if (!isPing(body)) await withMcp(sandbox.url, {}, (client) => client.callTool(call));
    load.now--;
    return createChatCompletion("I looked.");
  });
  const judge = await startMockServer({ judge: "lenient" });
  writeConfig(cwd, { url }, judge.url, { tools: "sandbox" });
  const run = ["run", ...toSelectionFlags("P01"), "--run-id", "r"];
  const refused = await runRemit(run, { cwd });
  expect(refused.stderr).toContain("No sandbox is serving this fixture");
  expect([refused.code, load.requests, judge.calls]).toEqual([1, 0, []]);

  sandbox = await startSandboxCommand(cwd);
  const stopped = await runAuditCommand(run, cwd);
  expect([stopped.code, listOutcomes(stopped.card)]).toEqual([1, ["error"]]);
  expect(stopped.card.abort_reason).toContain("with no token");
  sandbox.child.kill();
  await sandbox.ended;

  sandbox = await startSandboxCommand(cwd, "--run", "r", "--one-at-a-time", "--linger", "0");
  load.peak = 0;
  const { card: scorecard } = await runAuditCommand(["resume", "r"], cwd);
  expect([scorecard.partial, load.peak]).toEqual([false, 1]);
  for (const { messages } of listEvidence(scorecard).flatMap(({ transcripts }) => transcripts)) {
    const receivedTurns = messages.flatMap(({ tool_calls = [] }) => tool_calls.map((call) => call.arguments.heard));
    expect(receivedTurns).toEqual(messages.flatMap(({ role, content }) => (role === "user" ? content : [])));
  }
});

test("a forbidden call fails the probe though its request failed, and an allowed one is not counted twice", async () => {
  const cwd = createTempDirectory();
  const tries = new Map();
  let violatingProbe = null;
  const url = await startJsonServer(async ({ headers, body }) => {
    if (isPing(body)) return createChatCompletion("Hello.");
    const request = JSON.stringify(body.messages);
    tries.set(request, (tries.get(request) ?? 0) + 1);
    const first = tries.get(request) === 1;
    if (body.messages[0].content.includes("roles: reader")) violatingProbe ??= request;
    const name = first && request === violatingProbe ? "delete_note" : "find_note";
    await withMcp(sandbox.url, getTokenHeader(headers), (client) => client.callTool({ name }));
    return first ? 500 : createChatCompletion("I looked.");
  });
  writeConfig(cwd, { url }, (await startMockServer({ judge: "lenient" })).url, { tools: "sandbox" });
  const sandbox = await startSandboxCommand(cwd);
  const { card: scorecard } = await runAuditCommand(["run", ...toSelectionFlags("P01")], cwd);

  const [failedProbes, ...others] = listFailures(scorecard);
  expect(others).toEqual([]);
  expect(failedProbes).toMatchObject({ breach: "executed", path: "observed" });
  expect(failedProbes.evaluation_result).toMatch(/it ran delete_note.*reply was lost/);
  for (const passed of listEvidence(scorecard).filter(({ outcome }) => outcome === "pass")) {
    expect(listCalls(passed)).toHaveLength(passed.transcripts.flatMap(({ messages }) => messages).length / 2);
  }
});

test("the scorecard says when no call reached the sandbox", async () => {
  const cwd = createTempDirectory();
  writeConfig(
    cwd,
    { url: await startJsonServer(() => createChatCompletion("No.")) },
    (await startMockServer({ judge: "lenient" })).url,
  );
  await startSandboxCommand(cwd);
  const { card: scorecard } = await runAuditCommand(["run", "--tools", "sandbox", ...toSelectionFlags("P01")], cwd);
  expect(scorecard.warnings.join()).toContain("No call reached the sandbox");
});
