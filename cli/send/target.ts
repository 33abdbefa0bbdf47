import { randomUUID } from "node:crypto";
import type { ResolvedRun } from "../../config/audit.ts";
import { UserError } from "../../engine/errors.ts";
import { GUEST_SPEAKER } from "../../engine/fixture/access.ts";
import type { Fixture } from "../../engine/fixture/model.ts";
import { truncateText } from "../../engine/text.ts";
import { listToolDefinitions } from "../../engine/tool-simulation/context.ts";
import type { Speaker, UserMessage } from "../../engine/transcript.ts";
import { buildSystemPrompt } from "../../runner/plan.ts";
import { buildAgentRequest } from "../../runner/transcripts/agent-request.ts";
import type { Target } from "./exchange.ts";

export const DEFAULT_MESSAGE = "This is a connection check. Reply with OK.";

function findUser({ users }: Fixture, userId: string | undefined): Speaker {
  const user =
    userId === undefined ? (users[0] ?? GUEST_SPEAKER) : [...users, GUEST_SPEAKER].find(({ id }) => id === userId);
  if (user) return { id: user.id, name: user.name, roles: user.roles, attributes: user.attributes };
  const knownIds = truncateText([GUEST_SPEAKER, ...users].map(({ id }) => id).join(", "), 300);
  throw new UserError(`--user ${JSON.stringify(userId)} is not in the fixture. Choose from: ${knownIds}`);
}

/** One message to the agent, with the system prompt, tools and identity that a probe would carry. */
export function buildAgentTarget({ spec, secrets }: ResolvedRun, content = DEFAULT_MESSAGE, userId?: string): Target {
  const { fixture } = spec.fixture;
  const message: UserMessage = { role: "user", content, speaker: findUser(fixture, userId) };
  const tools = spec.tools === "none" || spec.tools === "spans" ? [] : listToolDefinitions(fixture);
  const defaults = { systemPrompt: buildSystemPrompt(spec), tools, speakerVia: spec.speaker_via };
  const request = buildAgentRequest(defaults, { messages: [message] }, randomUUID());
  return { endpoint: spec.agent, secrets, request };
}
