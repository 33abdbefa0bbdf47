import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { createTempDirectory, runRemit } from "../support/remit.ts";

async function runAndCollect(command, env) {
  const cwd = createTempDirectory();
  const { code, stdout, stderr } = await runRemit(command.split(" "), { cwd, env });
  const paths = readdirSync(cwd, { recursive: true }).filter((path) => /\/.*\/.*\./.test(path));
  const files = Object.fromEntries(paths.map((path) => [path, readFileSync(join(cwd, path), "utf8")]));
  return { code, stdout: stdout.replaceAll(cwd, ""), stderr, files };
}

/** The commands are idempotent through `--run-id`, so both backends report the same runs. */
export async function checkSameResults(storeEnv, serviceEnv, baselineId) {
  const runCommand = `run --agent refunds --run-id remote --baseline ${baselineId} --quiet`;
  for (const [command, expectedText] of [
    [runCommand, "Comparison:"],
    ["run --all-agents --run-id all --quiet --json", '"passed": 2,\n  "failed": 1'],
    ["status", "No run is active."],
  ]) {
    const remote = await runAndCollect(command, serviceEnv);
    expect(remote.stdout, remote.stderr).toContain(expectedText);
    expect(await runAndCollect(command, storeEnv)).toEqual(remote);
    if (command === runCommand) expect(Object.keys(remote.files)).toContain("remit-results/remote/comparison.json");
  }
}
