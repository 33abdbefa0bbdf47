// Completes an agent's response with the calls in its trace, for `--tools spans`.
import type { ModelResponse } from "../../calls/chat-call.ts";
import type { CallContext } from "../../calls/types.ts";
import { CallError, type SentTrace } from "../../providers/types.ts";
import { findExportProblem, type TraceWait, waitForTraceCalls } from "../../sandbox/span-client.ts";
import type { RunContext } from "../run-context.ts";
import type { RequestContext } from "./agent-call.ts";

/** Waits under `signal`, not `waitSignal`, so that a run which is stopping keeps the replies that it has paid for. */
async function runTraceWait<Result>(
  run: RunContext,
  { signal }: CallContext,
  trace: SentTrace,
  waitForResult: (wait: TraceWait) => Promise<Result>,
): Promise<Result> {
  try {
    return await waitForResult({ store: run.store, runId: run.ref.runId, spec: run.spec, trace, signal });
  } catch (error) {
    if (error instanceof CallError) await run.stopRun({ cause: "endpoint", reason: error.message });
    throw error;
  }
}

/** Stops the run before its first probe when the greeting's spans do not arrive. */
export async function checkSpanExport(run: RunContext, context: CallContext, trace: SentTrace): Promise<void> {
  const problem = await runTraceWait(run, context, trace, findExportProblem);
  if (problem) await run.stopRun({ cause: "endpoint", reason: `The trace of a greeting is incomplete: ${problem}.` });
}

/** Throws a `CallError` for an incomplete trace, unless the calls that it has already prevent a pass. */
export async function addTraceCalls(
  run: RunContext,
  callContext: CallContext,
  { trace, ...response }: ModelResponse,
  { transcript, isDecisive }: RequestContext,
): Promise<ModelResponse> {
  // Only a failed response that is decisive has no trace. The review reads its spans.
  if (!trace) return response;
  const { message, gap } = await runTraceWait(run, callContext, trace, (wait) =>
    waitForTraceCalls(wait, transcript, response.message),
  );
  if (gap && !isDecisive(message)) throw new CallError("rejected", `The request's trace is incomplete: ${gap}.`);
  return { ...response, message };
}
