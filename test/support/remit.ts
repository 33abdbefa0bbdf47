import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { resolvePackagePath } from "../../platform/package-files.ts";

/** An empty directory that is removed when the test ends. */
export function createTempDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "remit-test-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

/** Starts the built command with none of this machine's keys or proxies in its environment. */
export function startRemit(
  args,
  { cwd, env = {}, input = "", optimizes = false, script = resolvePackagePath("dist/remit.js") } = {},
) {
  const { PATH, HOME, XDG_CACHE_HOME, REMIT_TEMPORAL } = process.env;
  // In a short command, V8's optimiser costs more than it saves.
  const nodeFlags = optimizes ? [] : ["--no-opt"];
  const child = spawn(process.execPath, [...nodeFlags, script, ...args], {
    cwd,
    env: { PATH, HOME, XDG_CACHE_HOME, REMIT_TEMPORAL, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) child[name].setEncoding("utf8").on("data", (text) => (output[name] += text));
  child.stdin.end(input);
  const ended = new Promise((resolve) => child.on("close", (code, signal) => resolve({ code, signal, ...output })));
  return { child, output, ended };
}

export const runRemit = (args, options) => startRemit(args, options).ended;
