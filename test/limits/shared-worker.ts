import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { Context } from "@temporalio/activity";
import { Client } from "@temporalio/client";
import { NativeConnection } from "@temporalio/worker";
import { pino } from "pino";
import { resolveTemporalExecutable } from "../../workers/temporal-executable.ts";
import { superviseTemporalServer } from "../../workers/temporal-supervisor.ts";
import { createWorker, installRuntime } from "../../workers/worker.ts";

const TASK_QUEUE = "tests";
const activitiesByWorkflowId = new Map();
let sharedClient = null;

/** The server listens a moment before it serves. */
async function connectWithRetry(address, attemptsLeft = 300) {
  try {
    return await NativeConnection.connect({ address });
  } catch (error) {
    if (attemptsLeft === 0) throw error;
    await sleep(50);
    return connectWithRetry(address, attemptsLeft - 1);
  }
}

/** The server and the worker end with this process. */
async function startWorker(activityTypes) {
  installRuntime(pino({ level: "silent" }));
  const server = await superviseTemporalServer(await resolveTemporalExecutable(process.env, () => {}), () => {});
  const connection = await connectWithRetry(server.address);
  const createDispatcher =
    (type) =>
    (...args) =>
      activitiesByWorkflowId.get(Context.current().info.workflowExecution.workflowId)[type](...args);
  const activities = Object.fromEntries(activityTypes.map((type) => [type, createDispatcher(type)]));
  const worker = await createWorker(connection, { namespace: "default", taskQueue: TASK_QUEUE }, activities);
  void worker.run();
  return new Client({ connection });
}

/** Runs the real `audit` workflow on `activities`. The tests of one process share a Temporal server and a worker. */
export async function executeAuditWorkflow(ref, activities) {
  sharedClient ??= startWorker(Object.keys(activities));
  const workflowId = randomUUID();
  activitiesByWorkflowId.set(workflowId, activities);
  try {
    await (await sharedClient).workflow.execute("audit", { args: [ref], taskQueue: TASK_QUEUE, workflowId });
  } finally {
    activitiesByWorkflowId.delete(workflowId);
  }
}
