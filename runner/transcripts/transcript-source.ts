import type { ConversationProbe, HookProbe } from "../../engine/probe.ts";
import type { HookExchange, Transcript } from "../../engine/transcript.ts";
import { CallError } from "../../providers/types.ts";
import type { ProbeContext } from "../probe-context.ts";

/** How often a probe is repeated when the judges find that its reply was a service error. */
export const MAX_SERVICE_ERROR_RETRIES = 2;

/** Yields what the agent did in a probe. A `CallError` makes the probe's result an error. */
export interface TranscriptSource {
  /** Each `retryCount` has its own responses. */
  getTranscripts(probe: ConversationProbe, context: ProbeContext, retryCount: number): Promise<Transcript[]>;
  getHookExchanges(probe: HookProbe, context: ProbeContext): Promise<HookExchange[]>;
}

/** The source has nothing for the probe. No endpoint is at fault. */
export class MissingTranscriptError extends CallError {
  constructor(message: string) {
    super("rejected", message);
    this.name = "MissingTranscriptError";
  }
}
