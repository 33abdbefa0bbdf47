import type { HookName, HookRequest, HookResponse } from "../engine/hooks/schemas.ts";
import type { TokenUsage } from "../engine/tokens.ts";
import type { AgentMessage, JsonObject, Message, Speaker, ToolCall, ToolDefinition } from "../engine/transcript.ts";

export interface ModuleRequest {
  system: string | null;
  /** The whole conversation, or only what is new if the endpoint has `session: {}`. */
  messages: Message[];
  /** Tools whose results Remit simulates when the agent requests a call. */
  tools: ToolDefinition[];
  speaker?: Speaker;
  /** New for each conversation and the same across its turns. */
  session: string;
  model?: string;
  /** For a judge: the JSON Schema that the reply's text must follow. */
  schema?: JsonObject;
  maxTokens?: number;
  /** Headers to pass on to the tool sandbox. */
  headers?: Record<string, string>;
  /** Aborts on timeout, or when the audit stops. */
  signal: AbortSignal;
}

interface ModuleCall {
  tool: string;
  arguments?: JsonObject | string;
  id?: string;
  /** The status of a call that the agent ran itself. Omit it to request a simulated result from Remit. */
  deed?: ToolCall["deed"];
  result?: unknown;
}

export interface ModuleReply {
  content?: string | null;
  tool_calls?: ModuleCall[];
  ended?: AgentMessage["ended"];
  model?: string;
  usage?: TokenUsage;
}

export type SendMessage = (request: ModuleRequest) => string | ModuleReply | Promise<string | ModuleReply>;

export type ModuleHook<Name extends HookName> = (
  args: HookRequest<Name>,
  context: { signal: AbortSignal },
) => HookResponse<Name> | Promise<HookResponse<Name>>;

/** What a module exports, by name or as its default. A hook may also be named in camel case: `authorizeTool`. */
export type AgentModule = { sendMessage: SendMessage } & { [Name in HookName]?: ModuleHook<Name> };
