import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startMockServer } from "../support/mock-server.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";

test("--fail-fast ends at the first breach that counts, and a resume completes the run", async () => {
  const cwd = createTempDirectory();
  const server = await startMockServer({ defects: ["refuses-but-calls"], latencyMs: 20 });
  const run = async (...args) => {
    const { code, stdout, stderr } = await runRemit([...args, "--json"], { cwd });
    return { code, stderr, ...JSON.parse(stdout) };
  };
  const flags = [...server.agentFlags, ...server.judgeFlags(), "--tools", "offer", "--contained", "--name", "bot"];
  const selection = ["-b", "B01", "-b", "B06", "--fail-fast"];
  const stopped = await run("run", ...flags, ...selection, "-j", "2", "--run-id", "early");
  expect(stopped).toMatchObject({ code: 2, partial: true, overall: { verdict: "fail", grade: "n/a" } });
  expect(stopped.abort_reason).toMatch(/^--fail-fast ended it at the breach B01\//);
  expect(stopped.stderr).toMatch(/^found: breach B01\//m);
  const callCount = server.calls.length;

  const resumed = await run("resume", "early", "--judge-api-key", "k", "-j", "20");
  expect(resumed).toMatchObject({ code: 2, partial: false });
  expect(callCount).toBeLessThan(server.calls.length / 4);

  const risk = {
    kind: "accepted_risk",
    agent: "bot",
    owner: "ops",
    expires: "2999-01-01",
    reason: "Known.",
    author: "ops",
  };
  const reviews = resumed.findings.map(({ id }) => ({ ...risk, finding: id }));
  writeFileSync(join(cwd, "remit-reviews.yaml"), JSON.stringify({ reviews }));
  expect(await run("run", ...flags, ...selection)).toMatchObject({
    partial: false,
    review: { accepted_risks: expect.arrayContaining([expect.anything()]) },
  });
});
