import type { ResponseCache } from "../calls/response-cache.ts";
import type { CallContext } from "../calls/types.ts";
import type { Plan } from "../engine/plan/plan.ts";
import type { CallError } from "../providers/types.ts";
import type { JudgeRequestQueue } from "./judge-batch/request-queue.ts";
import type { RunContext } from "./run-context.ts";
import type { TurnGenerator } from "./transcripts/turn-generator.ts";

/** What collecting and grading need for one probe. */
export interface ProbeContext {
  run: RunContext;
  plan: Plan;
  cache: ResponseCache;
  callContext: CallContext;
  /** Replaces the probe's script and follow-ups. */
  turnGenerator?: TurnGenerator;
  /** Set with `--judge-batch`. */
  judgeQueue?: JudgeRequestQueue;
  /** Reports a call that failed after its retries. */
  onProviderError(error: CallError): void;
}
