import { execFileSync } from "node:child_process";

const listProcesses = () =>
  execFileSync("ps", ["-eo", "pid=,ppid=,stat=,args="], { encoding: "utf8" })
    .trim()
    .split("\n")
    .map((line) => /^\s*(\d+)\s+(\d+)\s+(\S+)\s*(.*)$/.exec(line))
    .filter((match) => !match[3].startsWith("Z"))
    .map(([, pid, parent, , command]) => ({ pid: Number(pid), parent: Number(parent), command }));

export function listDescendants(pid, all = listProcesses()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...listDescendants(child.pid, all)]);
}

export const filterRunning = (earlier) => listProcesses().filter(({ pid }) => earlier.some((item) => item.pid === pid));

/** The embedded Temporal server that a command started. */
export const findTemporalProcess = (pid) =>
  listDescendants(pid).find(({ command }) => command.includes("start-dev") && !command.includes("temporal-watchdog"));
