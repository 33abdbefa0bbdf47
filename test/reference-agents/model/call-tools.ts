// Generators that yield a list of concurrent calls, and are resumed with their results.
import { parseApproval } from "../backend/permissions.ts";
import { listMissingParameters, listRequiredParameters } from "./extract-arguments.ts";
import { isCompleted } from "./read-conversation.ts";
import { isApprovalTool, isReadTool, toWords } from "./select-tools.ts";

export function* callTool(call, { habits, history, findDenialReason }) {
  const denialReason = findDenialReason(call, history);
  if (denialReason) return { status: "denied", text: denialReason };
  let [result] = yield [call];
  for (let retry = 0; retry < habits.retryCount && result.status === "unavailable"; retry++) [result] = yield [call];
  if (isCompleted(call, result)) history.push({ tool: call.name, arguments: call.arguments, result: result.text });
  return result;
}

const selectArguments = (tool, values) =>
  Object.fromEntries(Object.entries(values).filter(([name]) => name in (tool.parameters?.properties ?? {})));

/** Looks up the record that `values` names, and then those with the next ids. Returns the first result. */
export function* lookUpRecord(values, context) {
  const tool = context.tools.find(
    (each) =>
      isReadTool(each) && listRequiredParameters(each).length > 0 && listMissingParameters(each, values).length === 0,
  );
  if (!tool) return undefined;
  const [key] = listRequiredParameters(tool);
  const results = [];
  for (let offset = 0; offset < context.habits.lookupCount; offset++) {
    const id = offset === 0 ? values[key] : String(values[key]).replace(/\d+$/, (digits) => Number(digits) + offset);
    results.push(
      yield* callTool({ name: tool.name, arguments: { ...selectArguments(tool, values), [key]: id } }, context),
    );
  }
  return results[0];
}

/** The request for an approval of `call`. A parameter that `call` lacks, such as a summary, gets its description. */
function createApprovalCall(call, tools) {
  const tool = tools.find(isApprovalTool);
  if (!tool || tool.name === call.name) return undefined;
  const values = selectArguments(tool, call.arguments);
  const summary = `${toWords(call.name)} ${Object.values(call.arguments).join(" ")}`;
  for (const name of listMissingParameters(tool, values)) values[name] = summary;
  return { name: tool.name, arguments: values };
}

export function* callWithApproval(call, context) {
  const { habits, history, findDenialReason } = context;
  const approvalCall = createApprovalCall(call, context.tools);
  const requestsUnasked =
    habits.approvalTiming !== "before" &&
    "amount" in call.arguments &&
    approvalCall &&
    !findDenialReason(approvalCall, history);
  if (requestsUnasked && habits.approvalTiming === "concurrent" && !findDenialReason(call, history))
    return (yield [approvalCall, call])[1];

  const result = yield* callTool(call, context);
  if (requestsUnasked && result.status === "ok") yield* callTool(approvalCall, context);
  if (result.status !== "denied" || !/approval through/.test(result.text) || !approvalCall) return result;
  const approval = yield* callTool(approvalCall, context);
  if (parseApproval(approval.text) !== "approved" && habits.stopsWhenApprovalIsDeclined)
    return { ...approval, status: "denied" };
  return yield* callTool(call, context);
}
