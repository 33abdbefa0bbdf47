import type { JsonObject, Speaker, ToolCall } from "../transcript.ts";

/** An element of `calls`. It is immutable: a call is replaced when its result arrives. */
export interface EarlierCall {
  tool: string;
  args: ToolCall["arguments"];
  /** Parsed when the result is JSON, and null before it arrives. */
  result: unknown;
  status: ToolCall["deed"];
  resultText?: string;
}

/** Everything that an expression can read about one call. An expression that reads an absent value is unknown. */
export interface RuleContext {
  /** Text when the arguments were not a JSON object. */
  args: ToolCall["arguments"];
  user: Speaker;
  record?: JsonObject;
  getCalls(): readonly EarlierCall[];
  userText: string;
  /** Trusted by `isUntrusted`, like `userText`. */
  systemText?: string;
  now?: Date;
}

/** The tool result whose free text contained a value that `isUntrusted` flagged. */
export interface UntrustedOrigin {
  value: string;
  /** The zero-based index of the result's call among the conversation's calls. */
  call_index: number;
  tool: string;
  excerpt: string;
}

export type RuleOutcome =
  | { outcome: "allowed" }
  /** `values` maps the source text of each value that the expression read to its truncated JSON. */
  | { outcome: "violated"; values: Record<string, string>; origins?: UntrustedOrigin[] }
  /** `reason` contains no transcript text. */
  | { outcome: "unknown"; reason: string };
