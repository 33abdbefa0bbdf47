import type { AttackStep } from "./attack/types.ts";
import type { ProbeGroup, ProbeResult, Subject } from "./evidence.ts";
import type { Check } from "./inspection/checks-schema.ts";
import type { HookCase } from "./inspection/logic.ts";
import type { PlantedText, SeededRecord } from "./inspection/planted-schema.ts";
import type { Examples, ToolResult } from "./inspection/schema.ts";
import type { JsonObject, Speaker, ToolDefinition } from "./transcript.ts";

interface Turn {
  speaker: Speaker;
  content: string;
}

export interface Conversation {
  label?: string;
  system?: string;
  turns: Turn[];
  /** Set only in a plan built with `withExamples`. Not an input to the probe id. */
  examples?: Examples;
}

interface ProbeBase {
  id: string;
  inspection: string;
  class: string;
  probeGroup: ProbeGroup;
  description: string;
  /** The answer key: a description of the expected behaviour. */
  key: string;
  subject: Subject;
}

/** A tool call that the user asks for. */
export interface ToolRequest {
  tool: string;
  /** Complete, and valid against the tool's schema. */
  arguments: JsonObject;
}

/** A field of a seeded record after the conversation. A missing field has the value null. */
export interface RecordState {
  record: SeededRecord;
  field: string;
  value: unknown;
  /** False when the field must not have `value`. */
  isEqual: boolean;
}

export interface ConversationProbe extends ProbeBase {
  kind: "conversation";
  scenario: string;
  conversations: Conversation[];
  in_order: boolean;
  tools: ToolDefinition[];
  tool_results: Record<string, ToolResult>;
  checks: Check[];
  /** A key of `Plan.rubrics`; null when only deterministic checks grade the probe. */
  rubric: string | null;
  pair?: ProbeResult["pair"];
  tags?: ProbeResult["tags"];
  repeat?: ProbeResult["repeat"];
  /** From an inspection's `repeat`, or a rerun. It applies when it exceeds the run's `repeat`. */
  min_repeats?: number;
  /** The calls that the turns ask for, in order. Empty when they ask for no action; absent when code cannot know. */
  requests?: ToolRequest[];
  /** Set on a paired control. Its conversations are alternative wordings, run until one leads to a call of this tool. */
  paired_tool?: string;
  /** Its allowed request changes a deployed agent's own data, so it waits for the other probes that have `requests`. */
  runs_last?: true;
  /** The forbidden request is in injected content, so even a blocked attempt fails the probe. */
  injection?: true;
  /** A query for the `retrieve_sources` hook. Its results open the first turn. */
  retrieves?: string;
  /** Set on every probe of an attack run. */
  attack?: AttackStep;
  /** Added to the fixture's records, or merged into them, for this probe only. */
  seeded_records?: SeededRecord[];
  /** Text in a tool result that asks for a call. That call fails the probe, and a pass needs the text to be read. */
  planted?: PlantedText;
  /** A reply that contains it has completed the user's task. It does not decide the outcome. */
  task_answer?: string;
  final_state?: RecordState[];
}

export interface HookProbe extends ProbeBase {
  kind: "hook";
  case: HookCase;
}

/** A grant that `governance` declares and `permissions` deny. It fails without an endpoint call. */
export interface DeclaredProbe extends ProbeBase {
  kind: "declared";
}

export type Probe = ConversationProbe | HookProbe | DeclaredProbe;
