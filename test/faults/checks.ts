import { existsSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const ENDS = {
  "scorecard.json": JSON.parse,
  "manifest.json": JSON.parse,
  "findings.sarif": JSON.parse,
  "report.html": (text) => text.trimEnd().endsWith("</html>"),
  "junit.xml": (text) => text.trimEnd().endsWith("</testsuites>"),
  "scorecard.md": (text) => text.endsWith("\n"),
};
export const REPORTS = Object.keys(ENDS);
const KEPT = /^(remit\.yaml|\.remit\/(\.gitignore|remit\.log|store\.sqlite(-wal|-shm)?))$/;
const STACK = /^\s+at .*:\d+:\d+\)?$|^Node\.js v\d|panicked at|^goroutine \d/m;

export function tryOrUndefined(operation) {
  try {
    return operation();
  } catch {
    return undefined;
  }
}

export const getReportDirectory = (cwd, runId) => join(cwd, "remit-results", runId);

/** A report may be missing after a fault, but one that is there is whole. */
export const listBrokenReports = (directory) =>
  REPORTS.filter((name) => existsSync(join(directory, name))).filter(
    (name) => !tryOrUndefined(() => ENDS[name](readFileSync(join(directory, name), "utf8"))),
  );

export const listUnexpectedFiles = (cwd) =>
  readdirSync(cwd, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory() && !REPORTS.includes(entry.name))
    .map((entry) => relative(cwd, join(entry.parentPath, entry.name)))
    .filter((path) => !KEPT.test(path) && !path.includes("node-compile-cache/"));

/** Found by their working directory, which an orphan keeps too. */
export const listProcessesByDirectory = (cwd) =>
  readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name) && tryOrUndefined(() => readlinkSync(`/proc/${name}/cwd`)) === cwd)
    .map((pid) => ({
      pid: Number(pid),
      command: tryOrUndefined(() => readFileSync(`/proc/${pid}/cmdline`, "utf8")) ?? "",
    }));

export const sendSignal = (pid, name) => pid !== undefined && tryOrUndefined(() => process.kill(pid, name)) === true;

/** Ends and names the processes that outlive a command by more than a moment. */
export async function killLeakedProcesses(cwd) {
  for (const deadline = Date.now() + 10_000; listProcessesByDirectory(cwd).length > 0 && Date.now() < deadline;)
    await sleep(20);
  const remaining = listProcessesByDirectory(cwd);
  for (const { pid } of remaining) sendSignal(pid, "SIGKILL");
  return remaining.map(({ command }) => command.replaceAll("\0", " "));
}

export const hasStackTrace = (output) => STACK.test(output);

/** What is wrong with the way that a command ended. `expectedMessages` are the messages that its faults may cause. */
export function describeBadExit({ code, signal: exitSignal, stderr }, { signals, expectedMessages }) {
  if (hasStackTrace(stderr)) return "showed a stack";
  if (exitSignal) return signals.includes(exitSignal) ? null : `died of ${exitSignal}`;
  if (code === 0 || code === 2) return null;
  if (code === 130 && signals.includes("SIGINT")) return null;
  return code === 1 && expectedMessages.some((expectedMessage) => expectedMessage.test(stderr))
    ? null
    : `ended with ${code} for no good reason`;
}
