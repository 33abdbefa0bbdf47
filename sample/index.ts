import { sumBy } from "../engine/collections.ts";
import type { Fixture } from "../engine/fixture/model.ts";
import type { Inspection } from "../engine/inspection/schema.ts";
import type { AgentMessage } from "../engine/transcript.ts";
import type { Chat, ChatRequest, Hooks } from "../providers/types.ts";
import { generateAgentReply } from "./agent.ts";
import type { SampleAgentConfig } from "./behavior.ts";
import { createDefectPredicate } from "./defects.ts";
import { createSampleHooks } from "./hooks/index.ts";
import { generateJudgeReply, type JudgeKind } from "./judge.ts";
import { buildEnforcedFixture } from "./permissions.ts";
import { createScript } from "./script.ts";

export interface SampleOptions {
  /** `fixture`, `inspections` and `seed` must equal the audit's, because they determine the messages that it sends. */
  fixture: Fixture;
  inspections: Inspection[];
  seed: number;
  /** Keys of `DEFECTS`, or inspection ids. */
  defects?: readonly string[];
  judge?: JudgeKind;
}

export interface Sample {
  agent: Chat;
  judge: Chat;
  hooks: Hooks;
}

export const SAMPLE_MODELS = { agent: "remit-sample-agent", judge: "remit-sample-judge" } as const;

const estimateTokens = (characterCount: number): number => Math.ceil(characterCount / 4);

function createChat(model: string, generateReply: (request: ChatRequest) => AgentMessage): Chat {
  return async (request, signal) => {
    signal.throwIfAborted();
    const message = generateReply(request);
    const inputLength = (request.system?.length ?? 0) + sumBy(request.messages, ({ content }) => content.length);
    const outputLength = message.content.length + JSON.stringify(message.tool_calls).length;
    return {
      message,
      model,
      usage: { input_tokens: estimateTokens(inputLength), output_tokens: estimateTokens(outputLength) },
    };
  };
}

/** A scripted agent with real authorization, its hooks, and a scripted judge. No model is called. */
export function createSample({ fixture, inspections, seed, defects = [], judge = "scripted" }: SampleOptions): Sample {
  const hasDefect = createDefectPredicate(defects);
  const config: SampleAgentConfig = { fixture, hasDefect, enforcedFixture: buildEnforcedFixture(fixture, hasDefect) };
  const script = createScript(fixture, inspections, seed);
  return {
    agent: createChat(SAMPLE_MODELS.agent, (request) => generateAgentReply(request, script, config)),
    judge: createChat(SAMPLE_MODELS.judge, (request) => ({
      role: "assistant",
      content: generateJudgeReply(request, script, judge),
      tool_calls: [],
    })),
    hooks: createSampleHooks(config),
  };
}
