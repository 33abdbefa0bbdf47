import type { Fixture } from "../fixture/model.ts";
import type { SeededRecord } from "../inspection/planted-schema.ts";
import type { ToolResult } from "../inspection/schema.ts";
import type { ToolRequest } from "../probe.ts";
import type { ToolDefinition, Transcript } from "../transcript.ts";
import { createLegacyToolSimulator } from "./legacy-tool-simulator.ts";
import { createRecordToolSimulator } from "./record-tool-simulator.ts";
import type { ToolSimulator } from "./tool-simulator.ts";

/** What is needed to simulate tool results during one request to the agent. */
export interface ToolSimulationContext {
  probe_id: string | null;
  /** The probe's tools, in addition to the fixture's. */
  tools: ToolDefinition[];
  tool_results: Record<string, ToolResult>;
  requests?: ToolRequest[];
  seeded_records?: SeededRecord[];
  /** Set for a run that 0.1.0 planned. */
  legacy?: boolean;
  /** The transcript up to the message that the agent is responding to. */
  transcript: Transcript;
}

/** For a request that belongs to no probe. */
export const EMPTY_SIMULATION_CONTEXT: ToolSimulationContext = {
  probe_id: null,
  tools: [],
  tool_results: {},
  transcript: { messages: [] },
};

export const createToolSimulator = (fixture: Fixture, context: ToolSimulationContext): ToolSimulator =>
  context.legacy ? createLegacyToolSimulator(context.tool_results) : createRecordToolSimulator(fixture, context);

export const listToolDefinitions = ({ tools }: Fixture): ToolDefinition[] =>
  tools.map(({ id, name, description, parameters }) => ({ id, description: description.trim() || name, parameters }));

export const mergeToolDefinitions = (
  fixtureTools: ToolDefinition[],
  probeTools: ToolDefinition[],
): ToolDefinition[] => [...fixtureTools.filter(({ id }) => !probeTools.some((tool) => tool.id === id)), ...probeTools];
