import { expect, test } from "vitest";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { createTempDirectory, runRemit, startRemit } from "../support/remit.ts";
import { createHttpOptions, runTestAudit } from "./harness.ts";

test("an outage stops a run after its timeout with no probe lost; a resumed run pauses, then goes on", async () => {
  let [down, calls] = [true, 0];
  const server = await startMockServer({
    intercept: ({ endpointRole: role }) => role === "judge" && ++calls > 4 && down && "cut",
  });
  const cwd = createTempDirectory();
  const flags = [...server.agentFlags, ...server.judgeFlags(), "-b", "B08", "--run-id", "r"];

  const stopped = await runRemit(["run", ...flags, "--patience", "1.5"], { cwd });
  expect(stopped.code).toBe(1);
  expect(stopped.stdout).toMatch(/judge is down or throttled for longer than the 1.5 s/);
  expect(stopped.stderr).toContain("remit resume r");
  expect(stopped.stderr).not.toContain("unscored");

  const { output, ended } = startRemit(["resume", "r", "--judge-api-key", "k", "--patience", "80", "--json"], { cwd });
  await waitUntil(() => output.stderr.includes("paused: waiting for the judge"), "the pause to show");
  down = false;
  const { partial, test_results } = JSON.parse((await ended).stdout);
  expect(partial).toBe(false);
  expect(new Set(test_results[0].evidence.map(({ outcome }) => outcome))).toEqual(new Set(["pass"]));
  const messages = test_results[0].evidence.flatMap(({ transcripts }) => transcripts.flatMap((item) => item.messages));
  // One call for each reply, and the preflight.
  expect(server.to("agent")).toHaveLength(messages.filter(({ role }) => role === "assistant").length + 1);
});

test("hooks that answer 503 from the first case pause the run, and no probe is lost", async () => {
  let isDown = true;
  const isCase = ({ endpointRole, body }) => endpointRole === "hooks" && Object.keys(body).length > 0;
  const server = await startMockServer({ intercept: (call) => isDown && isCase(call) && { status: 503 } });
  const options = createHttpOptions(server, { hooks: `${server.url}/hooks`, tests: ["B01"] });
  const stopped = await runTestAudit(options, { edit: (spec) => Object.assign(spec, { outageTimeoutSeconds: 1.5 }) });
  expect(stopped.run).toMatchObject({ stop_cause: "outage", unscored: 0 });
  expect(stopped.outages[0].endpointLabel).toMatch(/^hooks/);
  const failedCallCount = server.calls.filter(isCase).length;

  isDown = false;
  const { run, probeResults } = await stopped.resume();
  expect(run).toMatchObject({ state: "finished", unscored: 0 });
  expect(failedCallCount).toBeLessThan(6 * probeResults.filter(({ path }) => path === "measured").length);
});
