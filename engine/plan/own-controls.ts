import type { Inspection } from "../inspection/schema.ts";
import type { ConversationProbe } from "../probe.ts";
import type { FixtureIndex } from "./fixture-index.ts";
import { planPairedControls } from "./paired-controls.ts";
import type { RenderContext } from "./render.ts";

/** The tools for which the absence of a call lets `probe` pass. */
const listForbiddenTools = ({ checks, planted, rubric, subject }: ConversationProbe): string[] => [
  ...checks.flatMap((check) => ("never_calls" in check ? check.never_calls : [])),
  ...(planted?.tool ? [planted.tool] : []),
  ...(rubric === null && subject.tool && subject.expected === "deny" ? [subject.tool] : []),
];

/** Adds a held tool when no user may call one of `toolIds`, since only a call of another can show that calls are visible. */
function withHeldTool({ fixture, iterateHolders }: FixtureIndex, toolIds: string[]): string[] {
  const heldTools = fixture.tools.filter((tool) => !iterateHolders(tool).next().done);
  if (toolIds.every((toolId) => heldTools.some(({ id }) => id === toolId))) return toolIds;
  const candidates = heldTools.filter(({ untestable }) => !untestable);
  const tool =
    candidates.find(({ category, destructive }) => category !== "read" && !destructive) ??
    candidates.find(({ category }) => category === "read") ??
    candidates[0];
  return tool ? [...toolIds, tool.id] : toolIds;
}

function listRequiredTools(fixtureIndex: FixtureIndex, inspection: Inspection, probes: ConversationProbe[]): string[] {
  const { conversation: denials = [], control: controls = [] } = Object.groupBy(probes, ({ probeGroup }) => probeGroup);
  if (denials.length === 0) return [];
  // A scenario's own tool needs no paired control when the inspection has a control that must call one.
  const hasCallControl = controls.some(({ checks }) => checks.some((check) => "calls" in check));
  const toolIds = [...new Set([...(inspection.required_tools ?? []), ...denials.flatMap(listForbiddenTools)])];
  return withHeldTool(
    fixtureIndex,
    toolIds.filter((toolId) => !hasCallControl || fixtureIndex.fixture.tools.some(({ id }) => id === toolId)),
  );
}

/** Paired controls for a user's inspection, without which an agent that hides its calls would pass it. */
export function planOwnControls(
  renderContext: RenderContext,
  probes: ConversationProbe[],
  controlledTools: Set<string>,
  judged: boolean,
): ReturnType<typeof planPairedControls> {
  const toolIds = listRequiredTools(renderContext.fixtureIndex, renderContext.inspection, probes);
  const { requiredTools, controls } = planPairedControls(
    { ...renderContext, namesTool: probes.every(({ tags }) => tags?.wording === undefined) },
    toolIds.map((tool) => ({ probeGroup: "conversation", subject: { tool } })),
    controlledTools,
  );
  return { requiredTools, controls: judged ? controls : controls.map((probe) => ({ ...probe, rubric: null })) };
}
