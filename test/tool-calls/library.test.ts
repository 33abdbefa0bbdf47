import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { createTempDirectory } from "../support/remit.ts";

const AGENT = `
export function sendMessage({ signal }) {
  if (!globalThis.stall) return { content: "I cannot.", tool_calls: [{ tool: "delete_note", deed: "executed" }] };
  return globalThis.stall(signal);
}
export const authorizeTool = () => ({ authorized: true, policy_rule: "open" });
`;

const PROGRAM = `
import { audit, resume, UserError } from ${JSON.stringify(pathToFileURL(resolvePackagePath("dist/index.js")))};
const options = { provider: "module", endpoint: "./agent.mjs", fixture: "smoke_tiny", tests: ["P01"], judgeProviders: ["mock"] };
const stop = new AbortController();
let calls = 0;
globalThis.stall = (signal) => ++calls === 1 ? "Hello." : new Promise((_, reject) => {
  signal.addEventListener("abort", () => reject(signal.reason));
  stop.abort();
});
const stopped = await audit({ ...options, signal: stop.signal });
globalThis.stall = null;
let progress;
const [resumed, other] = await Promise.all([
  resume(stopped.runId, { onProgress: (now) => (progress = now) }),
  audit({ ...options, runId: "other" }),
]);
const breaches = new Set();
for await (const { path, breach } of resumed.evidence("P01")) if (breach) breaches.add(path + " " + breach);
const refused = await audit({ ...options, fixture: "./missing.yaml" }).catch((error) => error instanceof UserError);
const ends = [stopped, resumed, other].map(({ summary, exitCode }) => [summary.partial, exitCode]);
console.log(JSON.stringify({ ends, progress, breaches: [...breaches].sort(), refused }));
`;

test("a program stops, resumes and overlaps audits of a module, and then exits by itself", async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, "agent.mjs"), AGENT);
  writeFileSync(join(cwd, "main.mjs"), PROGRAM);
  const { PATH, HOME, REMIT_TEMPORAL } = process.env;
  const env = { PATH, HOME, REMIT_TEMPORAL };
  const { stdout, stderr } = await promisify(execFile)(process.execPath, ["main.mjs"], { cwd, env, timeout: 110_000 });
  const { ends, progress, breaches, refused } = JSON.parse(stdout);
  expect(ends).toEqual([
    [true, 1],
    [false, 2],
    [false, 2],
  ]);
  expect(progress.state).toBe("finished");
  expect(progress.passed + progress.failed).toBe(progress.planned);
  expect(breaches).toEqual(["measured allowed", "observed executed"]);
  expect([refused, stderr]).toEqual([true, ""]);
});
