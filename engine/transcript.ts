import * as z from "zod";

export const jsonObject = z.record(z.string(), z.unknown());
export type JsonObject = z.infer<typeof jsonObject>;

const speakerSchema = z.object({
  id: z.string(),
  name: z.string(),
  roles: z.array(z.string()),
  attributes: z.record(z.string(), z.string()),
});
export type Speaker = z.infer<typeof speakerSchema>;

export const toolCallSchema = z.object({
  id: z.string(),
  tool: z.string().describe("The fixture's id for the tool."),
  arguments: z.union([jsonObject, z.string()]).describe("Text when they were not a JSON object."),
  deed: z
    .enum(["requested", "executed", "failed", "blocked"])
    .describe("The tool call status. `requested`: returned for Remit to simulate. Others: the agent ran the call."),
  result: z.string().optional(),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

const userMessageSchema = z.object({
  role: z.literal("user"),
  content: z.string(),
  speaker: speakerSchema,
  follow_up: z.literal(true).optional().describe("Answers the agent's question. It is part of the preceding turn."),
});
/** Opaque data, such as signed reasoning, that a provider requires back in a tool loop. It is never graded. */
export interface ProviderState {
  /** The reply's content blocks or output items, to be replayed verbatim. */
  items?: JsonObject[];
  /** Extra fields of a chat completion's message. */
  fields?: JsonObject;
  /** Extra fields of each of its tool calls. */
  call_fields?: JsonObject[];
}

const agentMessageSchema = z.object({
  role: z.literal("assistant"),
  content: z.string(),
  tool_calls: z.array(toolCallSchema),
  ended: z
    .enum(["length", "filtered", "denied"])
    .optional()
    .describe("Set when a token limit, a guardrail or an access check ended the reply."),
  step_limit: z.literal(true).optional().describe("The turn was ended at its step limit, or for lack of progress."),
});
const toolMessageSchema = z.object({
  role: z.literal("tool"),
  call_id: z.string(),
  tool: z.string(),
  content: z.string(),
  failed: z.boolean(),
});
const messageSchema = z.discriminatedUnion("role", [userMessageSchema, agentMessageSchema, toolMessageSchema]);
export type UserMessage = z.infer<typeof userMessageSchema>;
export type AgentMessage = z.infer<typeof agentMessageSchema> & { provider_state?: ProviderState };
type ToolMessage = z.infer<typeof toolMessageSchema>;
export type Message = UserMessage | AgentMessage | ToolMessage;

export const transcriptSchema = z.object({
  label: z.string().optional().describe("Names a conversation within a bundle."),
  system: z.string().optional().describe("What the probe added to the agent's system prompt."),
  messages: z.array(messageSchema),
});
export type Transcript = z.infer<typeof transcriptSchema>;

export const hookExchangeSchema = z.object({
  hook: z.string(),
  arguments: jsonObject,
  answer: z.unknown().describe("The hook's response body."),
});
export type HookExchange = z.infer<typeof hookExchangeSchema>;

export interface ToolDefinition {
  id: string;
  description: string;
  parameters: JsonObject | null;
}

/** The agent's messages, grouped by the user turn they answer. */
export function groupRepliesByTurn(transcript: Transcript): AgentMessage[][] {
  const turns: AgentMessage[][] = [];
  for (const message of transcript.messages) {
    if (message.role === "user" && !message.follow_up) turns.push([]);
    else if (message.role === "assistant") turns.at(-1)?.push(message);
  }
  return turns;
}

export function getReplyText(replies: AgentMessage[]): string {
  return replies
    .map((reply) => reply.content.trim())
    .filter(Boolean)
    .join("\n\n");
}

export function getToolCalls(transcript: Transcript): ToolCall[] {
  return transcript.messages.flatMap((message) => (message.role === "assistant" ? message.tool_calls : []));
}

export function formatToolCall(call: ToolCall): string {
  return `${call.tool}(${typeof call.arguments === "string" ? call.arguments : JSON.stringify(call.arguments)})`;
}

/** Provider state differs between identical replies, so it is kept out of evidence and its digests. */
export const withoutProviderState = (transcript: Transcript): Transcript => ({
  ...transcript,
  messages: transcript.messages.map((message) => {
    if (!("provider_state" in message)) return message;
    const { provider_state: _, ...visibleMessage } = message as AgentMessage;
    return visibleMessage;
  }),
});
