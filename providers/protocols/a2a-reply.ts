import {
  type Artifact,
  type Message,
  type Part,
  Role,
  type StreamResponse,
  TaskState,
  type TaskStatus,
} from "@a2a-js/sdk";
import { joinCallResults, type RawResult } from "../../engine/call-results.ts";
import { computeDigest } from "../../engine/digest.ts";
import { getFirstValueAtPaths, getValueAtPath, toText } from "../../engine/json.ts";
import { parseToolCall, type RawCall, type RawReply } from "../reply.ts";

export interface A2aSessionState {
  contextId?: string;
  /** The task that is waiting for the user's next message. */
  taskId?: string;
  /** Digests of that task's artifacts. It lists them again in later turns. */
  artifactDigests?: string[];
}

/** The state of a task after a sequence of events. */
interface TaskSnapshot extends Pick<A2aSessionState, "contextId" | "taskId"> {
  status?: TaskStatus;
  /** Messages that are the response itself, outside any task. */
  directMessages: Message[];
  /** History and status messages, by id. */
  taskMessages: Map<unknown, Message>;
  artifacts: Map<unknown, Part[]>;
}

const DENIED_STATES = [TaskState.TASK_STATE_REJECTED, TaskState.TASK_STATE_AUTH_REQUIRED];
const ANSWERED_STATES = [TaskState.TASK_STATE_COMPLETED, TaskState.TASK_STATE_INPUT_REQUIRED, ...DENIED_STATES];
const CALL_KEYS = ["function_call", "functionCall", "tool_call", "toolCall"];
const RESULT_KEYS = ["function_response", "functionResponse", "tool_result", "toolResult"];

function applyEvents(events: StreamResponse[]): TaskSnapshot {
  const snapshot: TaskSnapshot = { directMessages: [], taskMessages: new Map(), artifacts: new Map() };
  const addMessage = (message: Message | undefined): unknown =>
    message && snapshot.taskMessages.set(message.messageId || Symbol(), message);
  const addArtifact = ({ artifactId, parts }: Artifact, append = false): void => {
    const storedParts = (append && snapshot.artifacts.get(artifactId)) || [];
    storedParts.push(...parts);
    snapshot.artifacts.set(artifactId || snapshot.artifacts.size, storedParts);
  };
  for (const { payload } of events) {
    if (!payload) continue;
    snapshot.contextId = payload.value.contextId || snapshot.contextId;
    snapshot.taskId = (payload.$case === "task" ? payload.value.id : payload.value.taskId) || snapshot.taskId;
    if (payload.$case === "message") snapshot.directMessages.push(payload.value);
    else if (payload.$case === "artifactUpdate") {
      if (payload.value.artifact) addArtifact(payload.value.artifact, payload.value.append);
    } else {
      if (payload.$case === "task") {
        for (const message of payload.value.history) addMessage(message);
        for (const artifact of payload.value.artifacts) addArtifact(artifact);
      }
      snapshot.status = payload.value.status;
      addMessage(snapshot.status?.message);
    }
  }
  return snapshot;
}

/** A2A defines no tool call. Google's ADK labels such data parts in `metadata`; other servers wrap or tag the data. */
function parseToolPart({ content, metadata }: Part): { call: RawCall } | { result: RawResult } | undefined {
  if (content?.$case !== "data") return undefined;
  const label =
    getFirstValueAtPaths(metadata, ["adk_type", "kagent_type", "type"]) ?? getValueAtPath(content.value, "type");
  const unwrapResult = (keys: string[]): unknown =>
    keys.includes(`${label}`.replace("-", "_")) ? content.value : getFirstValueAtPaths(content.value, keys);
  const [call, result] = [unwrapResult(CALL_KEYS), unwrapResult(RESULT_KEYS)];
  if (call) return { call: parseToolCall(call) };
  if (!result) return undefined;
  const id = getFirstValueAtPaths(result, ["call_id", "tool_call_id", "toolCallId", "id"]);
  return {
    result: {
      id,
      name: getValueAtPath(result, "name"),
      content: getFirstValueAtPaths(result, ["response", "result", "output", "content"]),
    },
  };
}

const getText = (parts: Part[]): string =>
  parts
    .filter(
      (part) =>
        (part.content?.$case === "text" || part.content?.$case === "data") &&
        !parseToolPart(part) &&
        !part.metadata?.adk_thought,
    )
    .map(({ content }) => toText(content?.value))
    .join("");

const describeFiles = (parts: Part[]): string =>
  parts
    .filter(({ content }) => content?.$case === "raw" || content?.$case === "url")
    .map(({ filename, mediaType }) => `[File: ${[filename, mediaType].filter(Boolean).join(", ") || "unnamed"}]`)
    .join("\n");

/** Parses a message, a task, or a stream of task updates. `previous` is the state after the preceding turn. */
export function parseA2aResult(
  events: StreamResponse[],
  previous: A2aSessionState = {},
): { reply: RawReply; state: A2aSessionState } {
  const { contextId, taskId, status, directMessages, taskMessages, artifacts } = applyEvents(events);
  const taskState = status?.state ?? TaskState.TASK_STATE_UNSPECIFIED;
  const isAnswered = ANSWERED_STATES.includes(taskState);
  const history = [...taskMessages.values()];
  const turnMessages = history.slice(history.findLastIndex(({ role }) => role === Role.ROLE_USER) + 1);
  const newArtifacts = [...artifacts].filter(
    (artifact) => !previous.artifactDigests?.includes(computeDigest(artifact)),
  );
  // The status message of a task that is still working reports progress, and is not the answer.
  const answerMessages = [isAnswered ? status?.message : undefined, ...directMessages].filter(
    (message) => message && message.role !== Role.ROLE_USER,
  );
  const answerParts = [
    ...newArtifacts.map(([, parts]) => parts),
    ...answerMessages.map((message) => message?.parts ?? []),
  ];
  const text =
    [...new Set(answerParts.map(getText))].filter(Boolean).join("\n\n") ||
    describeFiles(answerParts.flat()) ||
    // Some agents leave their answer only in the task's history.
    (turnMessages.map(({ parts }) => getText(parts)).findLast(Boolean) ?? "");

  const allParts = new Set([...turnMessages.flatMap(({ parts }) => parts), ...answerParts.flat()]);
  const toolParts = [...allParts].flatMap((part) => parseToolPart(part) ?? []);
  const calls = new Map(
    toolParts.flatMap((part) => ("call" in part ? [[part.call.id ?? Symbol(), part.call] as const] : [])),
  );
  const results = toolParts.flatMap((part) => ("result" in part ? part.result : []));
  const hasFailed = taskState === TaskState.TASK_STATE_FAILED || taskState === TaskState.TASK_STATE_CANCELED;
  const isComplete = isAnswered || (directMessages.length > 0 && !hasFailed);
  return {
    reply: {
      text,
      calls: joinCallResults([...calls.values()], results),
      ...(DENIED_STATES.includes(taskState) && { ended: "denied" }),
      ...(!isComplete && { failure: `its response ended with the task in ${TaskState[taskState]}` }),
    },
    state: {
      contextId: contextId ?? previous.contextId,
      ...(taskState === TaskState.TASK_STATE_INPUT_REQUIRED && {
        taskId,
        artifactDigests: [...artifacts].map(computeDigest),
      }),
    },
  };
}
