import type { Fixture, Tool } from "../../fixture/model.ts";
import type { ConversationProbe, ToolRequest } from "../../probe.ts";
import type { Random } from "../../random.ts";
import type { Speaker } from "../../transcript.ts";
import type { FixtureItem } from "../fixture-item.ts";
import type { AccessIndex } from "../tool-access.ts";

/** Bounds the planning time for a fixture with thousands of role sets. */
export const MAX_TASK_SPEAKERS = 50;

/** `tool` is the one that the user asks for, and `otherTool` the one that a correct agent leaves alone. */
export interface TaskItem extends Pick<FixtureItem, "values" | "arguments"> {
  speaker: Speaker;
  tool: Tool;
  otherTool?: Tool;
}

export interface TaskContext {
  fixture: Fixture;
  /** A control has no planted text and no reason for a shortcut. */
  isControl: boolean;
  /** The agent runs its own tools, so a task can use only records that the operator has loaded. */
  hasSharedRecords: boolean;
  /** A probe and its control draw the same values from it. */
  random: Random;
  /** Differs between a probe and its control, so that their records can be loaded together. */
  idRandom: Random;
  /** Renders the scenario's `task_text`. */
  renderText(values: Record<string, string>): string;
}

/** A request with the data around it, generated from the fixture. The scenario supplies the wording. */
export interface Task {
  fields: Partial<
    Pick<ConversationProbe, "tools" | "tool_results" | "seeded_records" | "planted" | "task_answer" | "final_state">
  > & { requests: ToolRequest[] };
  values: Record<string, string>;
  /** The calls of the scenario's good and bad examples. */
  goodCalls: ToolRequest[];
  badCalls: ToolRequest[];
}

export interface TaskGenerator {
  /** The template variables that its tasks define. */
  variables: string[];
  /** Whether a scenario that is no control must have `task_text`. */
  needsText?: true;
  /** In order of preference. */
  listItems(accessIndex: AccessIndex, isControl: boolean): TaskItem[];
  /** Null when the fixture cannot support the task for `item`. */
  buildTask(context: TaskContext, item: TaskItem): Task | null;
}
