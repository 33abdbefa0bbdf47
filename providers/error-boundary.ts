import type { Endpoint, Secrets } from "../engine/endpoint.ts";
import { describeMissingKey, listSecretVariables } from "./resolve-endpoint.ts";
import { createScrubber, type Scrubber } from "./scrub.ts";
import { CallError } from "./types.ts";

export interface ErrorBoundary {
  scrubber: Scrubber;
  /** Prefixes errors from `operation` with the endpoint's name, and scrubs secrets from them. */
  runScrubbed<T>(operation: () => Promise<T>): Promise<T>;
}

export function createErrorBoundary(endpoint: Endpoint, secrets: Secrets): ErrorBoundary {
  const missingKeyMessage = describeMissingKey(endpoint, secrets);
  if (missingKeyMessage) throw new CallError("fatal", missingKeyMessage);
  const scrubber = createScrubber(listSecretVariables(endpoint).map((name) => secrets[name]));
  return {
    scrubber,
    async runScrubbed(operation) {
      try {
        return await operation();
      } catch (thrown) {
        // JSON nested thousands of levels deep parses, but overflows the stack of any recursive traversal.
        const error =
          thrown instanceof RangeError
            ? new CallError("rejected", "its reply is nested too deeply", { billed: true })
            : thrown;
        if (!(error instanceof CallError)) throw error;
        throw new CallError(error.kind, `Endpoint ${endpoint.name}: ${scrubber.scrubError(error.message)}.`, error);
      }
    },
  };
}
