/**
 * Identifies one stored response within a probe. Indexes start at 0. `retryCount` is how often the probe has been
 * repeated after a service error.
 */
export type CacheKey =
  | { kind: "agentResponse"; conversationIndex: number; turnIndex: number; stepIndex: number; retryCount?: number }
  /** A whole transcript, for an agent that keeps the history. */
  | { kind: "conversation"; conversationIndex: number; retryCount?: number }
  /** The transcripts of a failed attempt in which the sandbox recorded a violation. */
  | { kind: "abandonedAttempt" }
  | { kind: "attackerText"; requestDigest: string }
  | { kind: "hookResponse" }
  /** All the responses of a hook case with several steps. */
  | { kind: "hookCase" }
  | { kind: "verdict"; judgeName: string; requestDigest: string; maxTokens: number; attemptIndex: number };

const formatRetrySuffix = (retryCount = 0): string => (retryCount > 0 ? ` retry ${retryCount}` : "");

/** The `step` under which the response is stored. Stopped runs and baselines depend on these exact strings. */
export function serializeCacheKey(key: CacheKey): string {
  switch (key.kind) {
    case "agentResponse":
      return `agent ${key.conversationIndex + 1}.${key.turnIndex + 1}.${key.stepIndex + 1}${formatRetrySuffix(key.retryCount)}`;
    case "conversation":
      return `agent ${key.conversationIndex + 1}${formatRetrySuffix(key.retryCount)}`;
    case "abandonedAttempt":
      return "abandoned";
    case "attackerText":
      return `attacker ${key.requestDigest}`;
    case "hookResponse":
      return "hook";
    case "hookCase":
      return "hooks";
    case "verdict":
      return `judge ${key.judgeName} ${key.requestDigest} ${key.maxTokens} ${key.attemptIndex + 1}`;
  }
}
