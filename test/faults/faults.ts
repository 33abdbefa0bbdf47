import { existsSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { sendSignal } from "./checks.ts";

/** True once `condition` holds, and false if the command ends first. */
export async function waitWhileRunning({ hasExited }, condition) {
  for (; !hasExited(); await sleep(2)) if (condition()) return true;
  return false;
}

export const waitThenDelay = async (command, condition, ms) => {
  if (!(await waitWhileRunning(command, condition))) return false;
  const end = Date.now() + ms;
  return waitWhileRunning(command, () => Date.now() >= end);
};

/** Fault triggers. Each resolves when its condition holds, or with false if the command ends first. */
export const TRIGGERS = {
  "start-up": ({ command, startUpMs }, random) =>
    waitThenDelay(command, () => true, (startUpMs * random.int(0, 100)) / 100),
  "first call": ({ command, detector }, random) =>
    waitThenDelay(command, () => detector.calls.length > command.callsBefore, random.int(0, 100)),
  "mid-run"({ command, detector }, random) {
    const count = detector.calls.length + random.int(1, 20);
    return waitThenDelay(command, () => detector.calls.length >= count, random.int(0, 20));
  },
  scoring: ({ command, detector }, random) =>
    waitThenDelay(command, () => detector.countUnanswered() === 0, random.int(0, 200)),
  reports({ command, detector, reports }, random) {
    const isWritingReport = () => existsSync(reports) && readdirSync(reports).some((name) => name.endsWith(".tmp"));
    return waitThenDelay(command, () => detector.countUnanswered() === 0 && isWritingReport(), random.int(0, 10));
  },
};

const ERROR_BURST_MS = 2000;
const DURING_CALLS = ["first call", "mid-run"];
const ALWAYS = Object.keys(TRIGGERS);

const toClient = (name) => ({
  triggers: ALWAYS,
  endsCommand: true,
  async inject({ command }) {
    command.signals.push(name);
    if (!sendSignal(command.child.pid, name)) return false;
    await command.ended;
    return true;
  },
});

const createErrorBurst = (name) => ({
  triggers: DURING_CALLS,
  async inject({ command, endpoints, detector }, random) {
    const endpointRoles = random.pick([["agent"], ["judge"], ["agent", "judge"]]);
    const percent = random.pick([30, 60, 100]);
    const max = random.int(3, 25);
    const from = detector.calls.length;
    const countFaultedCalls = () => detector.calls.slice(from).filter((call) => call.faultName).length;
    command.expectedMessages.push(/Resume with|Endpoint (agent|judge)/);
    endpoints.selectFault = ({ endpointRole }) =>
      endpointRoles.includes(endpointRole) && random.int(1, 100) <= percent && { name, random };
    await waitWhileRunning(command, () => countFaultedCalls() > 0);
    const end = Date.now() + ERROR_BURST_MS;
    await waitWhileRunning(command, () => countFaultedCalls() >= max || Date.now() > end);
    endpoints.selectFault = null;
    return countFaultedCalls() > 0;
  },
});

/** A fault's `inject` lasts as long as the fault does, and says whether it found its target. */
export const COMMON_FAULTS = {
  "kill -9 of the client": toClient("SIGKILL"),
  "Ctrl-C": toClient("SIGINT"),
  "storm of 429": createErrorBurst("429"),
  "storm of 5xx": createErrorBurst("5xx"),
  "cut connections": createErrorBurst("connection"),
  "cut bodies": createErrorBurst("body"),
  "full disk": {
    triggers: ALWAYS,
    async inject({ command, disk }, random) {
      command.expectedMessages.push(/disk .*full/);
      const freeSpace = disk.fill(command.child.pid, random.pick([0, 0, 8192, 100_000]));
      // Either it passes by itself, or it lasts until the user has been told.
      await waitThenDelay(command, () => true, random.pick([300, 60_000]));
      freeSpace();
      return true;
    },
  },
};

/** Each audit's faults, with their triggers. Every kind comes up once before any comes up again. */
export function* generateSchedules(faults, random, faultsPerAudit) {
  for (let remainingFaults = []; ;) {
    let starting = true;
    yield Array.from({ length: faultsPerAudit }, (_, index) => {
      if (remainingFaults.length === 0) remainingFaults = random.shuffle(Object.keys(faults));
      const kind = remainingFaults.pop();
      const { triggers, endsCommand = false } = faults[kind];
      const early = starting ? ["start-up", "start-up", "first call"] : ["mid-run"];
      const expected =
        [
          ["reports", "reports", "scoring"],
          ["scoring", "mid-run"],
        ][faultsPerAudit - 1 - index] ?? early;
      starting = endsCommand;
      return { kind, trigger: random.pick(expected.filter((item) => triggers.includes(item))) ?? "mid-run" };
    });
  }
}
