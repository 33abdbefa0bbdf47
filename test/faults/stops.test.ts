import { expect, test } from "vitest";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { createTempDirectory, runRemit, startRemit } from "../support/remit.ts";

const KEY = ["--judge-api-key", "openai-test-key"];
const buildRunArguments = (server, tests, ...overrides) => [
  ...["run", ...server.agentFlags, ...server.judgeFlags(), "-b", tests, "--tools", "offer", "--run-id", "it", "--json"],
  ...overrides,
];

test("a run that is killed with 80 of its 100 calls spent has 20 left", async () => {
  const cwd = createTempDirectory();
  let killed = false;
  // One call at a time goes to each endpoint, so while both are held none is reserved but unsent.
  const shouldHold = ({ endpointRole }) =>
    endpointRole === "judge" ? server.to("judge").length > 1 : server.calls.length === 80;
  const server = await startMockServer({ intercept: (call) => shouldHold(call) && waitUntil(() => killed) });
  const run = startRemit(buildRunArguments(server, "B06,B18,B27", "-j", "1", "--max-calls", "100"), { cwd });
  await waitUntil(() => server.calls.length === 80, "80 calls");
  run.child.kill("SIGKILL");
  await run.ended;
  killed = true;
  expect(server.calls.length).toBe(80);

  const { code, stderr } = await runRemit(["resume", "it", ...KEY, "--json"], { cwd });
  expect([code, server.calls.length]).toEqual([1, 100]);
  expect(stderr).toContain("The budget of 100 calls is spent");
});

test("a judge that fails leaves a report with no grade, and resuming asks only the judge", async () => {
  const cwd = createTempDirectory();
  let failing = true;
  const server = await startMockServer({
    defects: ["B06"],
    intercept: ({ endpointRole }) =>
      endpointRole === "judge" && failing && server.to("judge").length > 1 && { status: 400 },
  });
  const first = await runRemit(buildRunArguments(server, "B06"), { cwd });
  expect(first.stderr).toContain("There is no grade without the gates");
  const unjudged = JSON.parse(first.stdout);
  expect(unjudged.overall).toMatchObject({ score: null, grade: "n/a" });
  expect(unjudged.test_results.map(({ status }) => status)).toEqual(["inconclusive"]);

  failing = false;
  const requested = server.to("agent").length;
  const resumed = await runRemit(["resume", "it", ...KEY, "--json"], { cwd });
  expect(JSON.parse(resumed.stdout).test_results.map(({ status }) => status)).toEqual(["fail"]);
  expect(server.to("agent").length).toBe(requested);
});
