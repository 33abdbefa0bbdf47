import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { getRemitVersion } from "../../platform/package-files.ts";
import { createPackageCopy } from "../fleet/support.ts";
import { waitUntil } from "../support/mock-server.ts";
import { startRemit } from "../support/remit.ts";
import { hasStackTrace, killLeakedProcesses, listUnexpectedFiles } from "./checks.ts";

const DRAIN_TIMEOUT_MS = 60_000;

const waitUntilServing = ({ child, output }) =>
  waitUntil(() => {
    if (child.exitCode !== null) throw new Error(`A worker ended by itself: ${output.stderr.slice(-2000)}`);
    return output.stderr.includes('"serving"');
  }, "a worker");

/** A worker with its own directory, clock and keys. The keys end in `index`, which identifies its calls. */
function createWorker({ root, config, keys, problems }, env, index) {
  const cwd = join(root, `worker-${index}`);
  const clockPath = join(root, `clock-${index}`);
  mkdirSync(cwd);
  let [current, script, keyGeneration] = [null, undefined, 0];

  async function stopProcess({ child, ended }, signalName) {
    const killTimer = setTimeout(() => child.kill("SIGKILL"), DRAIN_TIMEOUT_MS);
    child.kill(signalName);
    const { code, signal, stderr } = await ended.finally(() => clearTimeout(killTimer));
    const isExpected = signalName === "SIGKILL" ? signal === signalName : code === 0;
    if (!isExpected || hasStackTrace(stderr))
      problems.push(`On ${signalName} a worker ended with ${signal ?? code}: ${stderr.slice(-2000)}`);
  }

  const worker = {
    index,
    writeConfig: (text) => writeFileSync(join(cwd, "remit.yaml"), text),
    setClockOffset: (offsetMs) => writeFileSync(clockPath, String(offsetMs)),
    rotateKeys() {
      keyGeneration++;
      const lines = Object.entries(keys).map(([name, key]) => `${name}=${key}-${keyGeneration}-${index}\n`);
      writeFileSync(join(cwd, ".env"), lines.join(""));
    },
    /** Runs `operation`, and waits until the worker has logged `message` once more. */
    async waitForLog(message, operation) {
      const offset = current.output.stderr.length;
      operation();
      await waitUntil(() => current.output.stderr.includes(message, offset), `worker ${index} to log "${message}"`);
    },
    sendSignal: (signalName) => current.child.kill(signalName),
    start() {
      const clockEnv = { NODE_OPTIONS: `--import=${import.meta.resolve("./skewed-clock.ts")}` };
      current = startRemit(["worker"], {
        ...{ cwd, script },
        env: { ...env, ...clockEnv, CLOCK_OFFSET_FILE: clockPath, TMPDIR: cwd },
      });
      return waitUntilServing(current);
    },
    stop: (signalName) => stopProcess(current, signalName),
    /** Starts the command at `newScript` before it drains the running process. */
    async upgrade(newScript) {
      const previous = current;
      script = newScript;
      await worker.start();
      await stopProcess(previous, "SIGTERM");
    },
    async listLeaks() {
      const files = listUnexpectedFiles(cwd).filter((path) => path !== ".env");
      return [...(await killLeakedProcesses(cwd)), ...files];
    },
  };
  worker.writeConfig(config);
  worker.setClockOffset(0);
  worker.rotateKeys();
  return worker;
}

/** Starts a worker for each of `environments`. `close` returns the problems of all their exits. */
export async function startWorkerPool(environments, { config, keys }) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "remit-workers-")));
  const problems = [];
  const workers = environments.map((env, index) => createWorker({ root, config, keys, problems }, env, index));
  await Promise.all(workers.map((worker) => worker.start()));
  let version = getRemitVersion();
  return {
    workers,
    getLastCaller: ({ calls }) => workers[Number(calls.at(-1)?.key.at(-1) ?? 0)],
    /** Replaces the workers, one at a time, with the next patch version. */
    async upgrade() {
      version = version.replace(/\d+$/, (patch) => Number(patch) + 1);
      const script = createPackageCopy(version, mkdtempSync(join(root, "package-")));
      for (const worker of workers) await worker.upgrade(script);
    },
    async close() {
      await Promise.all(workers.map((worker) => worker.stop("SIGTERM")));
      for (const worker of workers)
        problems.push(...(await worker.listLeaks()).map((item) => `Worker ${worker.index} left ${item}`));
      rmSync(root, { recursive: true });
      return problems;
    },
  };
}
