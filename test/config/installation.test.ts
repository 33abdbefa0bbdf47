import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test, vi } from "vitest";
import { parse } from "yaml";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { resolveTemporalExecutable } from "../../workers/temporal-executable.ts";
import { createTempDirectory } from "../support/remit.ts";

// Only the download is replaced. The SDK still launches the binary, with the timeout that Remit passes.
vi.mock("@temporalio/testing", async (importOriginal) => {
  const { TestWorkflowEnvironment } = await importOriginal();
  const createLocal = ({ server }) => {
    const path = join(server.executable.downloadDir, "temporal-sdk-typescript");
    writeFileSync(path, `#!/bin/sh\nsleep 6\nexec "${process.env.REMIT_TEMPORAL}" "$@"\n`, { mode: 0o755 });
    return TestWorkflowEnvironment.createLocal({ server: { ...server, executable: { type: "existing-path", path } } });
  };
  return { TestWorkflowEnvironment: { createLocal } };
});

test("a downloaded Temporal binary whose first launch takes 6 s is kept", async () => {
  const cacheDirectory = createTempDirectory();
  const path = await resolveTemporalExecutable({ XDG_CACHE_HOME: cacheDirectory }, () => {});
  expect([path, existsSync(path)]).toEqual([join(cacheDirectory, "remit", "temporal"), true]);
});

test("on an older Node, the command names the version that it needs", () => {
  const preload = 'data:text/javascript,Object.defineProperty(process.versions,"node",{value:"24.1.0"})';
  const args = ["--import", preload, resolvePackagePath("dist/remit.js"), "--help"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(/^Remit needs Node 26 or later, but .* is Node 24\.1\.0\.\n$/);
});

test("the action sets up Node only if the job's is too old, and restores the job's afterwards", () => {
  const { steps } = parse(readFileSync(resolvePackagePath("action.yml"), "utf8")).runs;
  const directory = createTempDirectory();
  const runStep = (stepId, PATH, env = {}) => {
    const outputFile = join(createTempDirectory(), "output");
    const runnerEnv = {
      GITHUB_ACTION_PATH: resolvePackagePath(""),
      GITHUB_OUTPUT: outputFile,
      GITHUB_PATH: outputFile,
    };
    execFileSync("bash", ["-ec", steps.find(({ id }) => id === stepId).run], {
      env: { PATH, RUNNER_TEMP: directory, ...runnerEnv, ...env },
    });
    return readFileSync(outputFile, "utf8").trim();
  };
  const supportedPath = `${dirname(process.execPath)}:${process.env.PATH}`;
  expect(runStep("node", supportedPath)).toBe("supported=true");

  const oldDirectory = join(directory, "old");
  mkdirSync(oldDirectory);
  writeFileSync(join(oldDirectory, "node"), "#!/bin/sh\necho v24.1.0\n", { mode: 0o755 });
  symlinkSync("node", join(oldDirectory, "python"));
  const [, original] = runStep("node", `${oldDirectory}:${supportedPath}`).match(/^original=(.*)$/);
  const restored = runStep("restore", supportedPath, { ORIGINAL_NODE_DIRECTORY: original });
  expect(execFileSync(join(restored, "node"), { encoding: "utf8" })).toBe("v24.1.0\n");
  expect(existsSync(join(restored, "python"))).toBe(false);
});
