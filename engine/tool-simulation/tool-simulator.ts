import type { ToolResult } from "../inspection/schema.ts";
import type { ToolCall, Transcript } from "../transcript.ts";

/** Supplies the result of a tool call. It executes nothing and enforces no permission. */
export interface ToolSimulator {
  /** A pure function of `call` and the `transcript` before it, so a resumed run gets the same result. */
  getResult(call: Pick<ToolCall, "tool" | "arguments">, transcript: Transcript): ToolResult;
}
