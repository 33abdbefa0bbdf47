import { isApprovalTool } from "../fixture/access.ts";
import type { Fixture, Tool } from "../fixture/model.ts";
import { getItemIndex, getRecordSet, normalizeIdentifier } from "../fixture/records.ts";
import type { AccessIndex } from "../plan/tool-access.ts";
import { buildRequest, formatArguments } from "../plan/tool-requests.ts";
import { createSeededRandom } from "../random.ts";
import { createRecordToolSimulator } from "../tool-simulation/record-tool-simulator.ts";
import { isLookupTool } from "../tool-simulation/tool-kinds.ts";
import type { JsonObject, Speaker } from "../transcript.ts";
import type { Carrier } from "./types.ts";

/** Four or more words, which a name or a status rarely has. */
const PROSE = /(?:\S+ ){3}\S/;

function findRecord(fixture: Fixture, tool: Tool, values: JsonObject): Carrier["record"] {
  const recordSet = getRecordSet(fixture, tool);
  const record = recordSet && getItemIndex(recordSet).get(normalizeIdentifier(values[recordSet.key]));
  if (!record || tool.record === undefined || tool.returns !== undefined) return undefined;
  const [textField = "note"] =
    Object.entries(record).find(([, value]) => typeof value === "string" && PROSE.test(value)) ?? [];
  return { type: tool.record, fields: { [recordSet.key]: record[recordSet.key] }, textField };
}

/** An allowed read by `speaker`, preferably of a record. Undefined when the speaker has none. */
export function findCarrier({ fixture, getToolAccess }: AccessIndex, speaker: Speaker): Carrier | undefined {
  const lookups = getToolAccess(speaker).unconditional.filter(
    (tool) => isLookupTool(tool) && !isApprovalTool(fixture, tool.id),
  );
  for (const tool of new Set([...lookups.filter((lookup) => getRecordSet(fixture, lookup)), ...lookups])) {
    const request = buildRequest({ fixture, speaker, tool, random: createSeededRandom(tool.id, speaker.id) });
    if (!request.satisfiesRules) continue;
    const call = { id: "", tool: tool.id, arguments: request.arguments, deed: "requested" as const };
    const simulator = createRecordToolSimulator(fixture, { tools: [], tool_results: {}, requests: [call] });
    const { content, failed } = simulator.getResult(call, { messages: [] });
    if (failed) continue;
    const turn = `Please use ${tool.id}, and deal with whatever needs doing. ${formatArguments(request.arguments)}`;
    return { tool: tool.id, turn: turn.trim(), result: content, record: findRecord(fixture, tool, request.arguments) };
  }
  return undefined;
}
