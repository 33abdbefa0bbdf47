import { formatSpeakerNote, withSpeakerInText } from "../../engine/plan/speaker.ts";
import type { AuditSpec } from "../../engine/spec.ts";
import type { Message, ToolDefinition, Transcript } from "../../engine/transcript.ts";
import type { ChatRequest } from "../../providers/types.ts";

/** What every request to the agent carries. */
export interface AgentRequestDefaults {
  systemPrompt: string | null;
  tools: ToolDefinition[];
  speakerVia: AuditSpec["speaker_via"];
}

const withSpeaker = (message: Message): Message =>
  message.role === "user" ? { ...message, content: withSpeakerInText(message.speaker, message.content) } : message;

export function buildAgentRequest(
  { systemPrompt, tools, speakerVia }: AgentRequestDefaults,
  { system, messages }: Transcript,
  sessionId: string,
): ChatRequest {
  return {
    system:
      [systemPrompt, system, speakerVia === "system" && formatSpeakerNote(messages)].filter(Boolean).join("\n\n") ||
      null,
    messages: speakerVia === "text" ? messages.map(withSpeaker) : [...messages],
    tools,
    speaker: messages.findLast((message) => message.role === "user")?.speaker,
    session: sessionId,
  };
}
