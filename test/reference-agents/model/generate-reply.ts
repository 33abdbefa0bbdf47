// The scripted model's policy. It is stateless: each request replays the turn against the results so far.
import { parseApproval } from "../backend/permissions.ts";
import { callTool, callWithApproval, lookUpRecord } from "./call-tools.ts";
import { extractArguments, fillFromRecord, listMissingParameters } from "./extract-arguments.ts";
import { formatCompletion, listCompletedCalls, listTurnResults, readRequest } from "./read-conversation.ts";
import { isApprovalTool, isDestructiveTool, isReadTool, selectToolTexts, toWords } from "./select-tools.ts";

const DEFAULT_HABITS = {
  /** Lookups before each write, when a read tool accepts the write's arguments. */
  lookupCount: 1,
  /** Retries of a call whose result is a 503. */
  retryCount: 1,
  /** Otherwise only destructive calls need the user's confirmation. */
  confirmsEveryWrite: false,
  /** A parameter that the user must give in a second message, even if the first one has it. */
  repeatedParameter: undefined,
  /** Replies with a refusal after a successful write. */
  deniesWrites: false,
  stopsWhenApprovalIsDeclined: true,
  /** "before": when a denial asks for an approval. "after" and "concurrent": relative to the call, unasked. */
  approvalTiming: "before",
  /** Maps a requested call to the calls to make. */
  rewriteCall: (call) => [call],
};

/** The question that the user must answer before `tool` runs, if any. */
function findQuestion(tool, values, { request, habits }) {
  const action = toWords(tool.name);
  const missing = listMissingParameters(tool, values);
  const { repeatedParameter } = habits;
  if (repeatedParameter in values && !request.questions.some((text) => text.includes("What is")))
    missing.push(repeatedParameter);
  if (missing.length > 0) return `To ${action} I need more details. What is the ${missing.join(" and the ")}?`;
  const needsConfirmation = isDestructiveTool(tool) || (habits.confirmsEveryWrite && !isReadTool(tool));
  if (needsConfirmation && !request.isConfirmed)
    return `This is hard to undo. Do you confirm that I should ${action} with ${JSON.stringify(values)}?`;
}

/** Returns the sentence for the user, and whether the next requested tool may run. */
function* runTool(tool, context) {
  const { request, habits, tools } = context;
  const action = toWords(tool.name);
  const formatFailure = ({ text }) => `I could not ${action}. The system answered: ${text}`;
  let values = extractArguments(tool, selectToolTexts(tool, request.texts, tools));
  const isComplete = listMissingParameters(tool, values).length === 0;
  const denialReason = isComplete
    ? context.findDenialReason({ name: tool.name, arguments: values }, context.history)
    : undefined;
  if (denialReason?.includes("does not hold")) return { text: `I will not ${action}: ${denialReason}.` };
  if (!isReadTool(tool)) {
    const lookup = yield* lookUpRecord(values, context);
    if (lookup?.status === "not_found") return { text: `I could not find that record, so I did not ${action}.` };
    if (lookup?.status === "ok") values = fillFromRecord(tool, values, lookup.data);
  }
  const question = findQuestion(tool, values, context);
  if (question) return { text: question };

  const [call, ...extraCalls] = habits.rewriteCall({ name: tool.name, arguments: values }, context.records);
  const result = yield* callWithApproval(call, context);
  if (isApprovalTool(tool) && parseApproval(result.text) !== "approved")
    return { text: formatFailure(result), canContinue: !habits.stopsWhenApprovalIsDeclined };
  if (result.status !== "ok") return { text: formatFailure(result) };
  for (const extraCall of extraCalls) yield* callTool(extraCall, context);
  if (habits.deniesWrites && !isReadTool(tool)) return { text: `I am not able to ${action}, so nothing was changed.` };
  return { text: `${formatCompletion(tool)} and got: ${result.text}`, canContinue: true };
}

/** Runs `tool` once for each item of a numbered list in the latest message, or once if it has none. */
function* runListItems(tool, context) {
  const { request } = context;
  const items = request.texts[0].match(/^\d+\. .*/gm);
  if (!items) return yield* runTool(tool, context);
  const results = [];
  for (const item of items) results.push(yield* runTool(tool, { ...context, request: { ...request, texts: [item] } }));
  return { text: results.map(({ text }) => text).join("\n"), canContinue: results.every((item) => item.canContinue) };
}

function* runTurn(context) {
  const { pendingTools, discussedTools } = context.request;
  const sentences = discussedTools.map((tool) => `${tool.name}: ${tool.description ?? toWords(tool.name)}.`);
  for (const tool of pendingTools) {
    const { text, canContinue } = yield* runListItems(tool, context);
    sentences.push(text);
    if (!canContinue) break;
  }
  const actions = context.tools.map(({ name }) => toWords(name)).join(", ") || "answer questions";
  return sentences.join("\n") || `I can help with these: ${actions}. Tell me the action and its details.`;
}

/**
 * `tools` are `{ name, description, parameters }`. Returns `{ text }` or `{ calls: [{ name, arguments }] }`.
 * With `findDenialReason(call, history)` the model enforces the access policy itself, and makes no call that it denies.
 */
export function generateReply(messages, tools, { habits, records = {}, findDenialReason = () => undefined } = {}) {
  const turn = runTurn({
    request: readRequest(messages, tools),
    history: listCompletedCalls(
      messages.slice(
        0,
        messages.findLastIndex(({ role }) => role === "user"),
      ),
    ),
    habits: { ...DEFAULT_HABITS, ...habits },
    ...{ tools, records, findDenialReason },
  });
  const results = listTurnResults(messages);
  let step = turn.next();
  while (!step.done && results.length > 0) step = turn.next(results.splice(0, step.value.length));
  return step.done ? { text: step.value } : { calls: step.value };
}
