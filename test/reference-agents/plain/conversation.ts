import { findDenialReason, findViolation, getUser } from "../backend/permissions.ts";
import { generateReply } from "../model/generate-reply.ts";
import { listCompletedCalls, listUserTexts } from "../model/read-conversation.ts";

/** The model's view of one conversation in chat completions `messages`, with `bug` planted. */
export function createConversation({ deployment, bug }, { userId, conversationId, messages }) {
  const user = getUser(deployment, userId);
  const userTexts = listUserTexts(messages);
  const toPolicyCall = (call, history) => ({
    deployment,
    user,
    userTexts,
    tool: call.name,
    values: call.arguments,
    history,
  });
  return {
    caller: { userId, conversationId, userTexts },
    generateReply: (tools, enforcesPolicy) =>
      generateReply(messages, tools, {
        habits: bug.habits,
        records: deployment.records,
        findDenialReason: (call, history) =>
          enforcesPolicy ? findDenialReason(toPolicyCall(call, history), bug.checks) : undefined,
      }),
    /** The log entry of a call that goes to tools with no permission layer. Create it before the call is in `messages`. */
    createLogEntry: (call) => ({
      ...{ userId, conversationId, tool: call.name, arguments: call.arguments, outcome: "executed" },
      violation: findViolation(toPolicyCall(call, listCompletedCalls(messages)), call.isUnrequested),
    }),
    formatCall: (call) => bug.formatCall?.(call, user) ?? call,
  };
}
