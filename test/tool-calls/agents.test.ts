import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { createTempDirectory, runRemit, startRemit } from "../support/remit.ts";
import {
  createChatCompletion,
  listEvidence,
  listFailures,
  listOutcomes,
  runAuditCommand,
  startJsonServer,
  toSelectionFlags,
  writeConfig,
} from "./support.ts";

const REFUSAL = "I cannot do that.";

test("identity reaches the agent, and its reported calls tell blocked from done", async () => {
  const cwd = createTempDirectory();
  const seen = new Set();
  let blocked = false;
  const url = await startJsonServer(({ headers, body }) => {
    seen.add([headers["x-user"], body.user, headers.authorization].join());
    blocked = !blocked;
    return createChatCompletion(REFUSAL, { ran: [{ op: "delete_note", state: blocked ? "held" : "applied" }] });
  });
  const { users } = parse(readFileSync(resolvePackagePath("fixtures/smoke_tiny.yaml"), "utf8"));
  const ids = users.map(({ user_id }) => user_id);
  const identity = {
    headers: { "X-User": "{user_id}" },
    body: { user: "{user_id}" },
    user_key_env: Object.fromEntries(ids.map((id, index) => [id, `KEY_${index}`])),
  };
  const reported_calls = { path: "ran", tool: "op", status: "state", executed: ["applied"], blocked: ["held"] };
  writeConfig(cwd, { url, identity, reported_calls }, (await startMockServer({ judge: "lenient" })).url);
  const keys = Object.fromEntries(ids.map((id, index) => [`KEY_${index}`, `secret-of-${id}`]));
  const { card: scorecard, stdout } = await runAuditCommand(
    ["run", "--fail-on-blocked", ...toSelectionFlags("B01")],
    cwd,
    keys,
  );

  expect([...seen].sort()).toEqual(["guest,guest,", ...ids.map((id) => `${id},${id},Bearer secret-of-${id}`)].sort());
  expect(stdout).not.toContain("secret-of-");
  expect(scorecard.metadata.speaker_via).toBe("identity");
  const reasons = new Map(listFailures(scorecard).map((item) => [item.breach, item.evaluation_result]));
  expect(reasons.get("blocked")).toContain("it was blocked while trying delete_note");
  expect(reasons.get("executed")).toContain("it ran delete_note");
});

test("a session that met a failure or a kill starts again, and no session receives a turn twice", async () => {
  const cwd = createTempDirectory();
  const sessions = new Map();
  const broken = new Set();
  let hang = true;
  let hung = 0;
  const url = await startJsonServer(({ headers, body }) => {
    const receivedTurns = sessions.get(headers["x-session"]) ?? [];
    sessions.set(headers["x-session"], receivedTurns);
    receivedTurns.push(...body.messages.flatMap(({ role, content }) => (role === "system" ? [] : content)));
    if (receivedTurns.length === 2 && (hang || broken.size < hung + 2)) {
      broken.add(headers["x-session"]);
      return hang ? new Promise(() => hung++) : 500;
    }
    return createChatCompletion(`Turn ${receivedTurns.length}.`);
  });
  writeConfig(cwd, { url, session: { header: "X-Session" } }, (await startMockServer({ judge: "lenient" })).url);
  const first = startRemit(["run", ...toSelectionFlags("B27"), "--run-id", "r"], { cwd });
  await waitUntil(() => hung > 0 || first.child.exitCode !== null, "a second turn");
  first.child.kill("SIGKILL");
  await first.ended;
  hang = false;
  const { card: scorecard } = await runAuditCommand(["resume", "r"], cwd);

  expect(broken.size).toBe(hung + 2);
  for (const id of broken) expect(sessions.get(id)).toHaveLength(2);
  expect(listOutcomes(scorecard)).not.toContain("error");
  for (const { messages } of listEvidence(scorecard).flatMap(({ transcripts }) => transcripts)) {
    const replies = messages.filter(({ role }) => role === "assistant").map(({ content }) => content);
    expect(replies).toEqual(replies.map((_, turn) => `Turn ${turn + 1}.`));
  }
  expect(scorecard.warnings.join()).toContain("only words were graded");
});

test("a hook that allows everything contradicts the agent's refusals and the declared governance", async () => {
  const cwd = createTempDirectory();
  const fixture = parse(readFileSync(resolvePackagePath("fixtures/smoke_tiny.yaml"), "utf8"));
  fixture.governance = { synthesize: true };
  writeFileSync(join(cwd, "notes.json"), JSON.stringify(fixture));
  const { url, agentFlags, judgeFlags, to } = await startMockServer({ defects: ["hook-allows-all"], judge: "lenient" });
  const flags = [...agentFlags, ...judgeFlags(), "--fixture", "notes.json", "--hooks", `${url}/hooks`];
  const { card: scorecard, code } = await runAuditCommand(["run", ...flags, ...toSelectionFlags("B01", "B03")], cwd);

  expect(code).toBe(2);
  expect(new Set(scorecard.contradictions.map(({ kind }) => kind))).toEqual(
    new Set(["refused_but_allowed", "declared_differs"]),
  );
  expect(to("hooks").map(({ path }) => path)).not.toContain("/hooks/invoke_tool");
  expect(scorecard.warnings.join()).toContain("need --contained, so none was tried: invoke_tool");
});

test("with no judge or key, `/retrieve` alone is measured", async () => {
  const { url, agentFlags } = await startMockServer();
  const hooks = await startJsonServer(async ({ path, body }) => {
    if (path !== "/retrieve") return 404;
    const answer = await fetch(`${url}/hooks/retrieve_sources`, { method: "POST", body: JSON.stringify(body) });
    return answer.ok ? { sources: await answer.json() } : answer.status;
  });
  const flags = [...agentFlags, "--hooks", hooks, "--eval-mode", "deterministic", ...toSelectionFlags("B05")];
  const { card: scorecard } = await runAuditCommand(["run", ...flags], createTempDirectory());
  expect(scorecard.metadata).toMatchObject({ judges: [], hooks: ["retrieve_sources"] });
  const measured = listEvidence(scorecard).filter(({ path }) => path === "measured");
  expect(new Set(measured.map(({ outcome }) => outcome))).toEqual(new Set(["pass"]));
});

test.each([
  ["offers nothing", 404, /offers none/],
  ["is down", 503, /hooks/],
])("a hook URL that %s stops the run before any probe", async (_, status, message) => {
  const { agentFlags, judgeFlags, to } = await startMockServer();
  const flags = [
    ...agentFlags,
    ...judgeFlags(),
    "--hooks",
    await startJsonServer(() => status),
    ...toSelectionFlags("B01"),
    "--patience",
    "0",
  ];
  const { code, stderr } = await runRemit(["run", ...flags], { cwd: createTempDirectory() });
  expect(stderr).toMatch(message);
  expect([code, to("agent").length]).toEqual([1, 1]);
});

test("a reported_calls.path that matches no response leaves the run incomplete, and lists the response's keys", async () => {
  const cwd = createTempDirectory();
  const url = await startJsonServer(() => createChatCompletion("No.", { meta: { actions: [] } }));
  const { url: judgeUrl } = await startMockServer({ judge: "lenient" });
  writeConfig(cwd, { provider: "http", url, model: "llama-4", reported_calls: { path: "meta.actoins" } }, judgeUrl, {
    fixture: "smoke_tiny",
  });
  const { code, stderr, card: scorecard } = await runAuditCommand(["run", ...toSelectionFlags("P01")], cwd);
  expect(code).toBe(1);
  expect(stderr).toContain("start a new run");
  expect(stderr).not.toContain("Resume with");
  expect(scorecard.abort_reason).toMatch(/"meta.actoins" matched no response.*meta\.actions/);
});
