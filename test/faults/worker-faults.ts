import { setTimeout as sleep } from "node:timers/promises";
import { parse, stringify } from "yaml";
import { waitThenDelay } from "./faults.ts";

const LONGER_THAN_HEARTBEAT_INTERVAL_MS = 2500;
const LONGER_THAN_HEARTBEAT_TIMEOUT_MS = 14_000;
const CLOCK_OFFSETS_MS = [-3_600_000, -15_000, 15_000, 3_600_000];
const BEFORE_SCORING = ["start-up", "first call", "mid-run"];
const RELOADED = "reloaded the config";
const REGISTERED = "registered the pool's config";

function editConfig(text, edit) {
  const config = parse(text);
  edit(config);
  return stringify(config);
}

const reloadConfig = (worker, text, expectedLog = RELOADED) =>
  worker.waitForLog(expectedLog, () => {
    worker.writeConfig(text);
    worker.sendSignal("SIGHUP");
  });

/** Faults of the workers in `pool`, whose config is `config`. An `inject` returns false if it had no effect. */
export function createWorkerFaults(pool, config) {
  const getPeer = ({ index }) => pool.workers[1 - index];
  // A run that is admitted with this config has other probes and another verdict.
  const otherConfig = editConfig(config, ({ agents }) =>
    Object.assign(agents.desk, { tests: ["B06"], must_pass: ["B06"] }),
  );
  let differingWorker = null;

  /** A worker keeps `otherConfig` until the next fault that could make it the one that decides. */
  async function restoreConfig() {
    if (differingWorker) await reloadConfig(differingWorker, config, REGISTERED);
    differingWorker = null;
  }

  const restartWorker =
    (signalName) =>
    async ({ detector }) => {
      const worker = pool.getLastCaller(detector);
      await worker.stop(signalName);
      await worker.start();
    };

  const faults = {
    "kill -9 of a worker": { inject: restartWorker("SIGKILL") },
    "SIGTERM of a worker": { inject: restartWorker("SIGTERM") },
    "frozen worker": {
      async inject({ detector }, random) {
        const worker = pool.getLastCaller(detector);
        worker.sendSignal("SIGSTOP");
        await sleep(random.pick([2000, LONGER_THAN_HEARTBEAT_TIMEOUT_MS, LONGER_THAN_HEARTBEAT_TIMEOUT_MS]));
        await detector.recordStoredReplies();
        worker.sendSignal("SIGCONT");
      },
    },
    "stale key": {
      triggers: BEFORE_SCORING,
      async inject({ command, detector, endpoints }, random) {
        const worker = pool.getLastCaller(detector);
        const role = random.pick(["agent", "judge"]);
        const firstIndex = detector.calls.length;
        const wasRejected = () => detector.calls.slice(firstIndex).some(({ faultName }) => faultName);
        endpoints.selectFault = ({ endpointRole, key }) =>
          endpointRole === role && key.endsWith(`-${worker.index}`) && { name: "401" };
        await waitThenDelay(command, wasRejected, random.int(500, 3000));
        endpoints.selectFault = null;
        await worker.waitForLog(RELOADED, worker.rotateKeys);
        return wasRejected();
      },
    },
    "mixed configs": {
      // Before admission, a changed config rightly changes the run.
      triggers: ["first call", "mid-run"],
      extraLatencyMs: 300,
      async inject({ detector }) {
        const worker = pool.getLastCaller(detector);
        await reloadConfig(worker, otherConfig, REGISTERED);
        await sleep(LONGER_THAN_HEARTBEAT_INTERVAL_MS);
        // The config that changed last decides, so the peer changes twice.
        await reloadConfig(getPeer(worker), otherConfig, REGISTERED);
        await reloadConfig(getPeer(worker), config, REGISTERED);
        differingWorker = worker;
      },
    },
    "clock skew": {
      triggers: BEFORE_SCORING,
      inject: ({ detector }, random) => pool.getLastCaller(detector).setClockOffset(random.pick(CLOCK_OFFSETS_MS)),
    },
    "rolling upgrade": { triggers: BEFORE_SCORING, extraLatencyMs: 1000, inject: pool.upgrade },
    "config reload": {
      triggers: BEFORE_SCORING,
      extraLatencyMs: 300,
      async inject(_context, random) {
        const lowerLimits = editConfig(config, ({ endpoints }) => {
          for (const { limits } of Object.values(endpoints)) limits.concurrency = 2;
        });
        const reloadAll = (...args) => Promise.all(pool.workers.map((worker) => reloadConfig(worker, ...args)));
        await reloadAll(...random.pick([[lowerLimits], ["agents: [", "keeping the previous one"]]));
        await sleep(random.int(0, 1000));
        await reloadAll(config);
      },
    },
  };
  return { faults, restoreConfig };
}
