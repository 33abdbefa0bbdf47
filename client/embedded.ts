import type { KeyObject } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Client } from "@temporalio/client";
import type { Logger } from "pino";
import { createLimiterRegistry } from "../calls/limits/limiter-registry.ts";
import type { Secrets } from "../engine/endpoint.ts";
import { getErrorMessage, UserError } from "../engine/errors.ts";
import { formatResumeLines } from "../engine/resume-hint.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { createLog } from "../platform/log.ts";
import type { RunnerDependencies } from "../runner/dependencies.ts";
import { createRunner, type Runner } from "../runner/runner.ts";
import { getStoreTime } from "../store/clock.ts";
import { claimRun, findRunRow, getRun, isRunActive, patchRun, type RunRef, stopRun } from "../store/runs.ts";
import { type Store, StoreError } from "../store/store.ts";
import { createConnector } from "../workers/connector.ts";
import { startWorkflow, TASK_QUEUE } from "../workers/start-workflow.ts";
import { resolveTemporalExecutable } from "../workers/temporal-executable.ts";
import { superviseTemporalServer } from "../workers/temporal-supervisor.ts";
import { getDeploymentMode } from "./deployment-mode.ts";
import { cancelBatchesOnInterrupt } from "./judge-batches.ts";

const OWNER_HEARTBEAT_INTERVAL_MS = 1000;
const SERVER_EXIT_WAIT_MS = 500;

interface EmbeddedOptions {
  store: Store;
  home: string;
  env: Secrets;
  owner: string;
  signingKey?: KeyObject;
  signal?: AbortSignal;
  onNotice(notice: string): void;
}

export interface EmbeddedRunOptions extends EmbeddedOptions {
  spec: AuditSpec;
  secrets: Secrets;
}

interface EmbeddedWorkflow {
  type: "audit" | "traceAudit";
  log: Logger;
  loadActivities(): Promise<object>;
}

/** What differs between the kinds of run. */
interface RunSteps {
  execute(attempt: { ref: RunRef }, store: Store, log: Logger, stopSignal: AbortSignal): Promise<void>;
  /** Ends a run whose workflow did not reach its last activity. */
  aggregate(store: Store, ref: RunRef): Promise<void>;
}

const INTERRUPTED = { cause: "interrupted", reason: "The run was interrupted." } as const;

/** Wraps `store` to call `onFailure` with each `StoreError` before rethrowing it. */
function withFailureListener(store: Store, onFailure: (error: StoreError) => void): Store {
  const notifyAndRethrow = (error: unknown): never => {
    if (error instanceof StoreError) onFailure(error);
    throw error;
  };
  return {
    ...store,
    query: (callback) => store.query(callback).catch(notifyAndRethrow),
    transact: (lock, callback) => store.transact(lock, callback).catch(notifyAndRethrow),
  };
}

interface WorkerResources {
  dependencies: RunnerDependencies;
  runner: Runner;
}

/** Creates the activities' dependencies for `callback`. Preflight and planning run while Temporal starts. */
async function withWorkerResources(
  ref: RunRef,
  { store, spec, secrets, signingKey }: EmbeddedRunOptions,
  log: Logger,
  interrupt: AbortSignal,
  callback: (resources: WorkerResources) => Promise<void>,
): Promise<void> {
  const limiters = createLimiterRegistry(store, log);
  const dependencies = {
    mode: getDeploymentMode(store),
    store,
    limiters,
    log,
    createConnector,
    interrupt,
    signingKey,
    admit: async () => ({ spec, secrets }),
  };
  const runner = createRunner(dependencies);
  const prepareController = new AbortController();
  const completion = callback({ dependencies, runner });
  const earlyPreparation = runner.prepareEarly(ref, prepareController.signal).catch(() => {});
  try {
    await completion;
  } finally {
    prepareController.abort();
    await earlyPreparation;
    await limiters.close();
  }
}

/** Waits briefly, since a call to a crashing server can fail before its exit event arrives. */
const hasServerExited = async (serverExit: Promise<"died">): Promise<boolean> =>
  (await Promise.race([serverExit, sleep(SERVER_EXIT_WAIT_MS)])) === "died";

/** Runs the workflow of `attempt.ref` until it ends or `stopSignal` aborts. Each server crash starts a new epoch. */
export async function runWorkflows(
  attempt: { ref: RunRef },
  { store, owner, env, onNotice }: EmbeddedOptions,
  stopSignal: AbortSignal,
  { type, log, loadActivities }: EmbeddedWorkflow,
): Promise<void> {
  const run_id = attempt.ref.runId;
  const stopped = new Promise<void>((resolve) => stopSignal.addEventListener("abort", () => resolve()));
  const executable = await resolveTemporalExecutable(env, onNotice);
  // Loads the worker module concurrently with the server's start.
  const [server, { withEmbeddedWorker }, activities] = await Promise.all([
    superviseTemporalServer(executable, () => log.warn({ run_id }, "the Temporal server crashed; restarting it")),
    import("../workers/embedded.ts"),
    loadActivities(),
  ]);

  /** A crash loses the workflow history, but the store has the run's state. Returns false if the run has stopped. */
  async function claimNextEpoch(): Promise<boolean> {
    const claimedRef = (await getRun(store, run_id)).state === "running" && (await claimRun(store, attempt.ref, owner));
    if (claimedRef) attempt.ref = claimedRef;
    return Boolean(claimedRef);
  }

  async function runUntilComplete(client: Client): Promise<void> {
    while (!stopSignal.aborted) {
      const { exited: serverExit } = await server.waitForInstance();
      const workflowResult = startWorkflow(client, attempt.ref, TASK_QUEUE, type)
        .then((workflow) => workflow.result())
        .catch(async (err) => {
          if (await hasServerExited(serverExit)) return "died";
          if (!stopSignal.aborted) log.error({ err, run_id }, "the workflow failed");
        });
      if ((await Promise.race([workflowResult, serverExit, stopped])) !== "died" || !(await claimNextEpoch())) return;
    }
  }

  try {
    while (!stopSignal.aborted) {
      const { exited: serverExit } = await server.waitForInstance();
      try {
        return await withEmbeddedWorker(
          { address: server.address, taskQueue: TASK_QUEUE },
          log,
          activities,
          runUntilComplete,
        );
      } catch (error) {
        // A worker survives a server crash, except while it is connecting.
        if (error instanceof UserError || !(await hasServerExited(serverExit))) throw error;
        if (!(await claimNextEpoch())) return;
      }
    }
  } finally {
    await server.stop();
  }
}

/** Executes an audit on a Temporal server and a worker that this process starts and stops. */
export const executeEmbeddedRun = (ref: RunRef, options: EmbeddedRunOptions): Promise<void> =>
  superviseEmbeddedRun(ref, options, {
    execute: (attempt, store, log, stopSignal) =>
      withWorkerResources(ref, { ...options, store }, log, stopSignal, async ({ dependencies, runner }) => {
        await runWorkflows(attempt, { ...options, store }, stopSignal, {
          ...{ type: "audit", log },
          loadActivities: async () => (await import("../activities/index.ts")).createActivities(dependencies, runner),
        });
        if (options.spec.judge_batch && options.signal?.aborted)
          await cancelBatchesOnInterrupt(runner, attempt.ref, log);
      }),
    aggregate: async (store, attemptRef) =>
      (await import("../runner/aggregate.ts")).aggregateRun(
        { store, mode: getDeploymentMode(store), signingKey: options.signingKey },
        attemptRef,
      ),
  });

/** Sends the owner's heartbeat during `steps.execute`, and ends the run on an interrupt or a failure. */
export async function superviseEmbeddedRun(
  initialRef: RunRef,
  options: EmbeddedOptions,
  steps: RunSteps,
): Promise<void> {
  const { signal } = options;
  const attempt = { ref: initialRef };
  const stopController = new AbortController();
  // A `StoreError` stops the run: with a full disk, each retry would be billed for responses that cannot be stored.
  const store = withFailureListener(options.store, (error) => stopController.abort(error));
  const onAbort = (): void =>
    void stopRun(store, attempt.ref, INTERRUPTED)
      .catch(() => {})
      .then(() => stopController.abort());
  if (signal?.aborted) onAbort();
  signal?.addEventListener("abort", onAbort);
  const heartbeatTimer = setInterval(() => {
    patchRun(store, attempt.ref, { owner_seen_at: getStoreTime() }).catch(() => {});
  }, OWNER_HEARTBEAT_INTERVAL_MS);

  let log: Logger | undefined;
  try {
    log = createLog(options.env, options.home);
    await steps.execute(attempt, store, log, stopController.signal);
    if (!isRunActive(await getRun(store, initialRef.runId))) return;
    // The workflow did not reach its last activity: it was interrupted, it failed, or the store failed.
    if (stopController.signal.reason instanceof StoreError) throw stopController.signal.reason;
    const failure = { cause: "fault", reason: `The workflow failed; see remit.log in ${options.home}.` } as const;
    await stopRun(store, attempt.ref, signal?.aborted ? INTERRUPTED : failure);
    await steps.aggregate(store, attempt.ref);
  } catch (error) {
    if (!(error instanceof UserError)) log?.error({ err: error, run_id: initialRef.runId }, "the run failed");
    // A failing store cannot say whether the run exists, and its error is reported instead.
    if (!(error instanceof StoreError) && !(await findRunRow(options.store, initialRef.runId)))
      throw new UserError(`Run ${initialRef.runId} was deleted while it was active.`);
    const message = getErrorMessage(error);
    throw new UserError(
      [`${message}\nStored results are kept.`, ...formatResumeLines(initialRef.runId, message)].join(" "),
    );
  } finally {
    clearInterval(heartbeatTimer);
    signal?.removeEventListener("abort", onAbort);
  }
}
