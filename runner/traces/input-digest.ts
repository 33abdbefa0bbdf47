import { once } from "node:events";
import { createReadStream } from "node:fs";
import { Worker } from "node:worker_threads";
import type { TraceFile } from "../../engine/traces/trace-run.ts";
import { computeStreamDigest } from "../../platform/stream-digest.ts";
import { readVerifiedHead } from "./trace-files.ts";

/** Below this size, starting a thread costs more than it saves. */
const MIN_THREAD_BYTES = 64 << 20;

const THREAD_SCRIPT = `
  const { parentPort, workerData: { path, byteCount } } = process.getBuiltinModule("node:worker_threads");
  const { openSync, readSync, closeSync } = process.getBuiltinModule("node:fs");
  const state = process.getBuiltinModule("node:crypto").createHash("sha256");
  const [descriptor, block] = [openSync(path), Buffer.alloc(1 << 20)];
  for (let remaining = byteCount, length = 1; remaining > 0 && length > 0; remaining -= length) {
    length = readSync(descriptor, block, 0, Math.min(remaining, block.length));
    state.update(block.subarray(0, length));
  }
  closeSync(descriptor);
  parentPort.postMessage(state.digest("hex"));`;

/** Digests a large file on another core, while this thread evaluates it. Resolves to undefined for any other file. */
export async function digestInBackground({ path, byteCount, snapshot }: TraceFile): Promise<string | undefined> {
  if (snapshot || byteCount < MIN_THREAD_BYTES) return undefined;
  const worker = new Worker(THREAD_SCRIPT, { eval: true, workerData: { path, byteCount }, execArgv: [] });
  // An interrupted run does not wait for it, and a failure is left to the reader of the file to report.
  const digest = once(worker, "message").then(
    ([hex]) => hex,
    () => undefined,
  );
  worker.unref();
  return digest;
}

/** Rejects if the file was replaced or removed since the run started. */
export async function computeInputDigest(file: TraceFile): Promise<string> {
  const head = readVerifiedHead(file);
  if (file.byteCount <= head.length) return computeStreamDigest([head.subarray(0, file.byteCount)]);
  return computeStreamDigest(createReadStream(file.path, { end: file.byteCount - 1, highWaterMark: 1 << 20 }));
}
