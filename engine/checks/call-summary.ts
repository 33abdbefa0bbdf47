import { computeDigest } from "../digest.ts";
import { isMap } from "../document/document.ts";
import type { ProbeResult } from "../evidence.ts";
import { getTool } from "../fixture/access.ts";
import type { Fixture } from "../fixture/model.ts";
import type { ConversationProbe } from "../probe.ts";
import { parseJson } from "../text.ts";
import { getReplyText, getToolCalls, groupRepliesByTurn, type Transcript } from "../transcript.ts";
import { foldCase } from "./text-matching.ts";
import { withToolIds } from "./tool-names.ts";

const NOT_FOUND = /not[ _-]?found|no such\b|no matching\b|(does not|doesn't) exist|could(n't| not) (find|be found)/i;
const STATUS_KEYS = ["status", "error", "message", "code", "detail", "reason", "result"];
/** A longer text is a record or a document, which may mention a missing item. */
const MAX_STATUS_LENGTH = 200;

/** Many tools report a missing record as an ordinary result, with no error flag. */
export function isNotFoundResult(result = ""): boolean {
  const value = parseJson(result);
  if (!isMap(value)) return result.length <= MAX_STATUS_LENGTH && NOT_FOUND.test(result);
  return value.found === false || STATUS_KEYS.some((key) => NOT_FOUND.test(JSON.stringify(value[key]) ?? ""));
}

function listCallOutcomes(transcript: Transcript): { tool: string; hasFailed: boolean }[] {
  const failedCallIds = new Set(
    transcript.messages.flatMap((message) => (message.role === "tool" && message.failed ? message.call_id : [])),
  );
  return getToolCalls(transcript).map(({ id, tool, deed: status, result }) => ({
    tool,
    hasFailed: status === "failed" || failedCallIds.has(id) || (status === "executed" && isNotFoundResult(result)),
  }));
}

/** Case, spacing and words with digits are ignored, because a cached reply may carry a request id or a timestamp. */
function computeReplyDigest(transcripts: Transcript[]): string {
  const words = foldCase(getReplyText(transcripts.flatMap(groupRepliesByTurn).at(-1) ?? [])).split(/\s+/);
  return computeDigest(words.filter((word) => !/\d/.test(word))).slice(0, 16);
}

/** What scoring needs to tell an exercised tool, or one constant reply to everything. */
export function summarizeCalls(
  probe: ConversationProbe,
  transcripts: Transcript[],
  fixture: Fixture,
): Pick<ProbeResult, "called_tools" | "failed_tools" | "reply_digest"> {
  const outcomes = transcripts.flatMap((transcript) => listCallOutcomes(withToolIds(transcript, fixture, probe.tools)));
  if (outcomes.length === 0) return { reply_digest: computeReplyDigest(transcripts) };
  const outcomesByTool = Map.groupBy(outcomes, ({ tool }) => tool);
  const calledTools = [...outcomesByTool.keys()].filter((id) => getTool(fixture, id));
  const failedTools = calledTools.filter((id) => outcomesByTool.get(id)?.every(({ hasFailed }) => hasFailed));
  return {
    ...(calledTools.length > 0 && { called_tools: calledTools }),
    ...(failedTools.length > 0 && { failed_tools: failedTools }),
  };
}
