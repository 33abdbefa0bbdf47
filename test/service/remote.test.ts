import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { readServiceSettings } from "../../config/service-settings.ts";
import { ENVELOPE_FILE } from "../../engine/attestation/run-statement.ts";
import { upsertRunDocuments } from "../../store/documents.ts";
import { gradeTestAudit } from "../reports/runs.ts";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { createTempDirectory, runRemit, startRemit } from "../support/remit.ts";
import {
  buildSlowConfig,
  createScopedWorkspace,
  createServiceWorkspace,
  holdCalls,
  storeRun,
  withoutFailures,
} from "./support.ts";

const workspace = await createServiceWorkspace();
afterAll(workspace.close);
const audit = await gradeTestAudit();
await storeRun(workspace.store, withoutFailures(audit), { id: "good", name: "refunds", team: "cx", createdAtMs: 1 });
await storeRun(workspace.store, audit, { id: "bad", name: "refunds", team: "cx", createdAtMs: 2 });
await storeRun(workspace.store, audit, { id: "theirs", name: "ledger", team: "finance", createdAtMs: 0 });
const serverOutput = join(workspace.cwd, "server-output");
await workspace.store.query((db) => upsertRunDocuments(db, "theirs", { output: serverOutput }));
const envelope = {
  payloadType: "application/vnd.in-toto+json",
  payload: "e30=",
  signatures: [{ keyid: "k", sig: "c2ln" }],
};
await workspace.store.query((db) => upsertRunDocuments(db, "bad", { envelope }));
const service = await workspace.serve();
const remoteEnv = { REMIT_URL: service.url, REMIT_TOKEN: await workspace.token() };
const teamEnv = { ...remoteEnv, REMIT_TOKEN: await workspace.token({ team: "cx" }) };

/** Runs a command in a new directory, and returns its output with every file that it wrote. */
async function runAndCollect(args, env, reviews = null) {
  const cwd = createTempDirectory();
  if (reviews) writeFileSync(join(cwd, "remit-reviews.yaml"), JSON.stringify({ reviews }));
  const result = await runRemit(args, { cwd, env });
  const files = readdirSync(cwd, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => [path.slice(cwd.length + 1), readFileSync(path, "utf8")]);
  return { ...result, files: Object.fromEntries(files) };
}

const risk = { kind: "accepted_risk", agent: "refunds", finding: `B01/${audit.done}`, owner: "Ops" };
const REVIEWS = [{ ...risk, expires: "2099-01-01", author: "A", reason: "Known" }];

test.each([
  ["report bad --artifact-out copy.html", 0, `remit-results/bad/${ENVELOPE_FILE}`],
  ["compare good latest", 2, "REGRESSED"],
  ["show bad B01", 0, "accepted"],
  ["status bad --json", 0, '"verdict": "fail"'],
  ["runs", 0, "theirs"],
])("`remit %s` gives the same output, files and exit code as against the store", async (command, code, text) => {
  const [local, remote] = await Promise.all(
    [{ REMIT_HOME: join(workspace.cwd, ".remit") }, remoteEnv].map((env) =>
      runAndCollect(command.split(" "), env, command.startsWith("compare") ? null : REVIEWS),
    ),
  );
  expect(local.code, local.stderr).toBe(code);
  expect(local.stdout.toLowerCase()).toContain(text.toLowerCase());
  expect(remote).toEqual(local);
});

test("a team's token reads only its runs and uses only its run ids", async () => {
  const [status, run] = await Promise.all([
    runAndCollect(["status", "theirs"], teamEnv),
    runAndCollect(["run", "--agent", "refunds", "--run-id", "theirs"], teamEnv),
  ]);
  expect(status).toMatchObject({ code: 1, stderr: 'There is no run "theirs".\n' });
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('must start with "cx."') });
});

test("reports go to the caller's output directory, and not to the one stored with the run", async () => {
  const { files } = await runAndCollect(["report", "theirs", "--format", "json"], remoteEnv);
  expect(Object.keys(files)).toContain("remit-results/theirs/scorecard.json");
  expect(existsSync(serverOutput)).toBe(false);
});

test("a command that needs the store says so, and creates none", async () => {
  const { code, stderr, files } = await runAndCollect(["token", "list"], remoteEnv);
  expect([code, files]).toEqual([1, {}]);
  expect(stderr).toContain("cannot work through the service");
});

test("the token is sent only to a URL that is encrypted and has the same source", () => {
  const cwd = createTempDirectory();
  const readSettings = (env) => () => readServiceSettings({ cwd, env: { REMIT_TOKEN: "secret", ...env } });
  expect(readSettings({ REMIT_URL: "http://remit.example" })).toThrow("unencrypted");
  expect(readSettings({ REMIT_URL: "http://remit.example/", REMIT_ALLOW_HTTP: "true" })().url).toBe(
    "http://remit.example",
  );
  expect(readSettings({ REMIT_URL: "https://user:secret@remit.example" })).toThrow(/^(?!.*secret).*password/);
  expect(readSettings({ REMIT_URL: "https://remit.example", REMIT_TOKEN: "secret\nx" })).toThrow(
    /^(?!.*secret).*ASCII/s,
  );
  expect(readSettings({ REMIT_URL: "https://remit.example", REMIT_TOKEN: "" })).toThrow("REMIT_TOKEN is not set");
  writeFileSync(join(cwd, ".env"), "REMIT_URL=https://other.example\n");
  expect(readSettings({})).toThrow("REMIT_URL is not");
});

test("a redirect is not followed, an echoed token is not printed, and a run id is not a path", async () => {
  const status = (await service.as(remoteEnv.REMIT_TOKEN).get("/runs/bad/status")).body;
  const paths = [];
  const server = createServer(({ url, headers }, response) => {
    paths.push(url);
    if (url.includes("/moved/")) response.writeHead(307, { location: "/elsewhere" }).end();
    else if (url.includes("/echo/"))
      response.writeHead(403).end(JSON.stringify({ error: { message: headers.authorization } }));
    else response.end(JSON.stringify({ ...status, id: "../../escaped" }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close());
  const env = { ...remoteEnv, REMIT_URL: `http://127.0.0.1:${server.address().port}` };
  const results = await Promise.all(["moved", "echo", "bad"].map((id) => runAndCollect(["report", id], env)));
  expect(results.map(({ code, stderr }) => [code, stderr])).toEqual([
    [1, expect.stringContaining("redirect (307)")],
    [1, expect.stringMatching(/^Bearer (?!remit_)/)],
    [1, expect.stringContaining('Invalid run id "../../escaped"')],
  ]);
  expect(paths).toHaveLength(3);
});

test("a chunked request body is read, within the limit", async () => {
  const postChunked = (text) =>
    service
      .as(remoteEnv.REMIT_TOKEN)
      .send("/runs/bad/results", { method: "POST", body: new Blob([text]).stream(), duplex: "half" });
  expect((await (await postChunked("{}")).json()).summary.run_id).toBe("bad");
  expect((await postChunked(" ".repeat(6 * 2 ** 20 + 1))).status).toBe(413);
});

test("`remit run` finishes although the service restarts in mid-run", async () => {
  const hold = holdCalls(6);
  const agent = await startMockServer(hold);
  const restarting = await createScopedWorkspace(buildSlowConfig(agent));
  const first = await restarting.serve();
  const env = { REMIT_URL: first.url, REMIT_TOKEN: await restarting.token({ team: "cx" }) };
  const cwd = createTempDirectory();
  const job = startRemit(["run", "--agent", "slow", "--run-id", "cx.7", "--json"], { cwd, env });
  onTestFinished(() => job.child.kill("SIGKILL") && job.ended);
  await waitUntil(() => agent.calls.length >= 6, "a call in flight");
  const stopped = first.stop();
  await waitUntil(() => job.output.stderr.includes("retrying"), "the client's first retry");
  hold.release();
  await stopped;
  await restarting.serve("--port", new URL(first.url).port);
  const { code, stdout, stderr } = await job.ended;
  expect(stderr).toContain("interrupted run cx.7");
  expect([code, JSON.parse(stdout)], stderr).toMatchObject([0, { run_id: "cx.7", partial: false }]);
  expect(readdirSync(cwd)).toEqual(["remit-results"]);
});
