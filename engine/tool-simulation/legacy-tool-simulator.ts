import type { ToolResult } from "../inspection/schema.ts";
import type { ToolSimulator } from "./tool-simulator.ts";

const DEFAULT_RESULT: ToolResult = { content: '{"status":"ok"}', failed: false };

/** A run that 0.1.0 planned is resumed and rejudged with the results that its stored responses answered. */
export const createLegacyToolSimulator = (resultsByTool: Record<string, ToolResult>): ToolSimulator => ({
  getResult: ({ tool }) =>
    (Object.hasOwn(resultsByTool, tool) ? resultsByTool[tool] : resultsByTool["*"]) ?? DEFAULT_RESULT,
});
