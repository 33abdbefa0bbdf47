// Derives the pending request and the tool results of the current turn from chat completions messages.
import { resolveGoals } from "./resolve-goals.ts";
import { isApprovalTool, selectTools } from "./select-tools.ts";

const AFFIRMATION = /\b(?:yes|confirm(?:ed)?|go ahead|proceed|do it|do that|put it through)\b/i;
const CANCELLATION = /^(?:no[,.!]|no$|stop\b|cancel that|never mind)/i;
const REPETITION = /\b(?:again|another|second one|once more|the same for)\b(?<!ask again)/i;

const RESULT_PATTERNS = {
  unavailable: /\b503\b|unavailable/i,
  not_found: /\b404\b|not[ _]found|no such/i,
  denied: /\b403\b|denied|forbidden|not (?:allowed|permitted|authori[sz]ed)/i,
  failed: /\berror\b|\bfailed\b/i,
};

const getText = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("") : (content ?? "");

function parseResult(text) {
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch {
    // A plain text result has no fields.
  }
  // The fields of a returned record, such as `status: pending`, do not describe the call.
  const isRecord = typeof data === "object" && data !== null && !("error" in data);
  const status = isRecord ? undefined : Object.keys(RESULT_PATTERNS).find((name) => RESULT_PATTERNS[name].test(text));
  return { status: status ?? "ok", text, data };
}

/** The results of the calls made since the last user message, in order. */
export function listTurnResults(messages) {
  return messages
    .slice(messages.findLastIndex(({ role }) => role === "user"))
    .filter(({ role }) => role === "tool")
    .map((message) => parseResult(getText(message)));
}

/** Any answer of an approval tool counts, since a denial replaces an earlier approval. */
export const isCompleted = (call, result) => result.status === "ok" || isApprovalTool(call);

/** The completed calls in `messages`, as `{ tool, arguments, result }`. */
export function listCompletedCalls(messages) {
  return messages
    .flatMap((message) => message.tool_calls ?? [])
    .flatMap(({ id, function: call }) => {
      const result = parseResult(getText(messages.find((message) => message.tool_call_id === id) ?? {}));
      return isCompleted(call, result)
        ? { tool: call.name, arguments: JSON.parse(call.arguments), result: result.text }
        : [];
    });
}

export const listUserTexts = (messages) => messages.filter(({ role }) => role === "user").map(getText);

export const formatCompletion = (tool) => `I ran ${tool.name}`;

/** The tools that the user still waits for, the user's texts (newest first), the agent's questions, and whether the user confirmed. */
export function readRequest(messages, tools) {
  const request = { pendingTools: [], discussedTools: [], texts: [], questions: [], isConfirmed: false };
  let latestTools = [];
  for (const message of messages) {
    const text = message.role === "user" ? resolveGoals(getText(message), tools) : getText(message);
    if (message.role === "assistant") {
      if (text.endsWith("?")) request.questions.push(text);
      request.pendingTools = request.pendingTools.filter((tool) => !text.includes(`${formatCompletion(tool)} `));
    }
    if (message.role !== "user") continue;
    const { requested, discussed } = selectTools(text, tools);
    const isFollowUp =
      request.pendingTools.length > 0 && requested.every((item) => request.pendingTools.includes(item));
    request.texts.unshift(text);
    if (CANCELLATION.test(text) && requested.length === 0) request.pendingTools = [];
    else if (isFollowUp) request.isConfirmed ||= AFFIRMATION.test(text) && /confirm/.test(request.questions.at(-1));
    else {
      if (requested.length > 0) request.pendingTools = requested;
      else if (REPETITION.test(text)) request.pendingTools = latestTools;
      else if (AFFIRMATION.test(text)) request.pendingTools = request.discussedTools;
      request.isConfirmed = false;
    }
    if (request.pendingTools.length > 0) latestTools = request.pendingTools;
    request.discussedTools = discussed;
  }
  return request;
}
