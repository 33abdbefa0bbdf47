import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { createScopedWorkspace } from "../service/support.ts";
import { createTempDirectory } from "../support/remit.ts";

const action = parse(readFileSync(resolvePackagePath("action.yml"), "utf8"));

/** Runs the audit step as a runner would. */
function runAction(inputs, jobEnv = {}) {
  const cwd = createTempDirectory();
  const step = action.runs.steps.find(({ id }) => id === "audit");
  const fillInputs = (text) =>
    text.replace(/\$\{\{ inputs\.(\S+) \}\}/, (_, name) => inputs[name] ?? action.inputs[name].default ?? "");
  const { PATH, HOME, XDG_CACHE_HOME, REMIT_TEMPORAL } = process.env;
  const env = {
    ...jobEnv,
    ...{ PATH, HOME, XDG_CACHE_HOME, REMIT_TEMPORAL, RUNNER_TEMP: cwd, GITHUB_RUN_ID: "7" },
    ...{ GITHUB_ACTION_PATH: resolvePackagePath(""), GITHUB_OUTPUT: "outputs", GITHUB_STEP_SUMMARY: "summary" },
    ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fillInputs(value)])),
  };
  const ended = spawnSync("bash", ["-eo", "pipefail", "-c", step.run], { cwd, env, encoding: "utf8" });
  const readOptionalFile = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), "utf8") : null);
  return { ...ended, read: readOptionalFile };
}

test("no input is written into a script", () => {
  for (const { run = "" } of action.runs.steps) expect(run).not.toContain("${{");
});

test("a failed audit fails the step, after the summary and the outputs are written", () => {
  const args = "--provider=mock\r\n\n  --test=B01\n--name=$(touch made) x";
  const { status, stdout, stderr, read: readOptionalFile } = runAction({ args, redact: "false" });
  expect(status, stderr).toBe(2);
  expect(readOptionalFile("summary")).toContain("# Remit audit of \\$(touch made) x: FAIL");
  expect(readOptionalFile("outputs")).toMatch(/^folder=.*ci-7-\w+\nverdict=fail\ngrade=n\/a\nscore=\n$/);
  expect(readOptionalFile("made")).toBeNull();
  expect(stdout).toMatch(/^::stop-commands::(\S+)\n[\s\S]*Worst findings[\s\S]*\n::\1::\n$/);
});

test("by default it publishes only the redacted reports", () => {
  const { status, stdout, stderr, read: readOptionalFile } = runAction({ args: "--provider=mock\n--test=B01" });
  expect(status, stderr).toBe(2);
  expect(readOptionalFile("summary")).toContain("Redacted:");
  expect(stdout).toContain(readOptionalFile("summary"));
  expect(stdout).not.toMatch(/Found|Asked/);
  const [, directory] = readOptionalFile("outputs").match(/^folder=(.*)/);
  expect(JSON.parse(readFileSync(join(directory, "scorecard.json"), "utf8")).redacted).toBe(true);
});

test("with REMIT_URL it audits through the service, under a team's token", async () => {
  const workspace = await createScopedWorkspace();
  const REMIT_TOKEN = await workspace.token({ team: "cx" });
  const { url } = await workspace.serve();
  const { status, stderr, read } = runAction({ agent: "refunds" }, { REMIT_URL: url, REMIT_TOKEN });
  expect(status, stderr).toBe(0);
  expect(read("outputs")).toMatch(/^folder=.*\/redacted\/api-\w+\nverdict=pass\n/);
  expect(read(".remit")).toBeNull();
});

test("the inputs for the gates reach the command, and are validated", () => {
  expect(runAction({ "gate-probes": "some" }).stderr).toContain("--gate-probes");
  expect(runAction({ "max-steps": "0" }).stderr).toContain("--max-steps");
  const { status, stderr } = runAction({ "fail-on-blocked": "yes" });
  expect([status, stderr]).toEqual([1, "The input fail-on-blocked must be true or false, got yes.\n"]);
});

test("an audit that cannot start fails the step with the cause, and no summary", () => {
  const { status, stderr, read: readOptionalFile } = runAction({ args: "--provider=mock", fixture: "missing.yaml" });
  expect([status, readOptionalFile("summary")]).toEqual([1, null]);
  expect(stderr).toContain("missing.yaml");
});
