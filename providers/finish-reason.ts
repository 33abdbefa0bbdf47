import type { RawReply } from "./reply.ts";

const toSet = (names: string): Set<string> => new Set(names.split(" "));

const COMPLETE = toSet(
  "stop end_turn stop_sequence eos eos_token complete completed tool_calls tool_call tool_use function_call",
);
const TRUNCATED = toSet("length max_tokens max_output_tokens model_length model_context_window_exceeded");
const FILTERED = toSet(
  "content_filter content_filtered refusal guardrail_intervened safety prohibited_content sensitive",
);

/** An allow-list for all protocols: an unknown reason is a provider failure, and is never graded as the agent's reply. */
export function classifyFinishReason(reason: string | null | undefined): Pick<RawReply, "ended" | "failure"> {
  // Gemini appends the cause, as in `content_filter: PROHIBITED_CONTENT`.
  const name = reason?.split(":")[0]?.trim().toLowerCase().replaceAll("-", "_");
  if (!name || COMPLETE.has(name)) return {};
  if (TRUNCATED.has(name)) return { ended: "length" };
  if (FILTERED.has(name)) return { ended: "filtered" };
  return { failure: `its reply ended with the finish reason ${/^\w{1,40}$/.test(name) ? name : "(unprintable)"}` };
}
