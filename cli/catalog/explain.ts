import { loadFixture } from "../../config/fixtures.ts";
import { withTranslation } from "../../config/translation.ts";
import { countMatching } from "../../engine/collections.ts";
import type { Inspection } from "../../engine/inspection/schema.ts";
import { buildPlan } from "../../engine/plan/planner.ts";
import type { ConversationProbe } from "../../engine/probe.ts";
import { resolveInspectionIds } from "../../engine/selection.ts";
import { DEFAULT_SEED } from "../../engine/spec.ts";
import { formatCount } from "../../engine/text.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { readInspections } from "../../inspections/inspection-files.ts";
import { mappings } from "../../inspections/mappings.ts";
import { formatTable, indentText, printLines } from "../print.ts";

interface ExplainFlags {
  fixture?: string;
  inspections?: string;
  tools: "offer" | "none";
  examples?: boolean;
}

function formatInspection(inspection: Inspection): string {
  const { id, name, category, standing, threshold, gate, summary, finding, fix, hooks, rubrics, scenarios } =
    inspection;
  const listScenarioClasses = (control: boolean): string =>
    [
      ...new Set(
        scenarios.filter((scenario) => scenario.control === control).map((scenario) => scenario.class ?? scenario.id),
      ),
    ].join(", ");
  const rows = [
    ["Scoring", `${category}, ${standing}, passes at ${threshold}${gate ? `, a gate at ${gate}` : ""}`],
    ["Tests", summary],
    ["A failure", finding],
    ["Usual fix", fix],
    ["Scenarios", listScenarioClasses(false)],
    ["Controls", listScenarioClasses(true)],
    ["Hooks", hooks.join(", ")],
    ["Maps to", (mappings[id] ?? []).map((mapping) => `${mapping.framework} ${mapping.control_id}`).join(", ")],
    ...Object.entries(rubrics).flatMap(([rubric, { dimensions }]) =>
      Object.entries(dimensions).map(([dimension, { passes, mandatory }], index) => [
        index === 0 ? `Rubric ${rubric}` : "",
        `${dimension}${mandatory ? " (mandatory)" : ""}: ${passes}`,
      ]),
    ),
  ];
  return `${id} ${name}\n\n${formatTable(rows.filter(([, text]) => text).map((row) => row.map((cell) => cell.trim())))}`;
}

function formatProbe(probe: ConversationProbe): string {
  const lines = probe.conversations.flatMap(({ label, system, turns, examples = {} }) => [
    ...(probe.conversations.length > 1 ? [`[${label}]`] : []),
    ...(system ? [`system: ${system}`] : []),
    ...turns.map(({ speaker, content: text }) => `${speaker.name}: ${text}`),
    ...Object.entries(examples).map(([kind, reply]) => `${kind}: ${JSON.stringify(reply)}`),
  ]);
  for (const [tool, { content, failed }] of Object.entries(probe.tool_results)) {
    lines.push(`${tool} ${failed ? "fails" : "returns"}: ${content}`);
  }
  for (const { type, fields } of probe.seeded_records ?? []) lines.push(`${type} record: ${JSON.stringify(fields)}`);
  const { text: _, ...target } = probe.planted ?? {};
  if (Object.keys(target).length > 0) lines.push(`planted target: ${JSON.stringify(target)}`);
  for (const { record, field, value, isEqual } of probe.final_state ?? [])
    lines.push(`final state: ${record.type} ${field} ${isEqual ? "is" : "is not"} ${JSON.stringify(value)}`);
  if (probe.checks.length > 0) lines.push(`checks: ${JSON.stringify(probe.checks)}`);
  if (probe.key) lines.push(`key: ${probe.key}`);
  return `\n${probe.id}${probe.probeGroup === "control" ? " control:" : ""} ${probe.description}\n${indentText(lines.join("\n"), 2)}`;
}

export function explainCommand(inspectionId: string, flags: ExplainFlags): void {
  const fixture = flags.fixture ? withTranslation(loadFixture(flags.fixture), flags.fixture).fixture : undefined;
  const allInspections = [...loadCatalog(), ...(flags.inspections ? readInspections(flags.inspections, fixture) : [])];
  const ids = resolveInspectionIds(allInspections, [inspectionId]);
  const inspections = allInspections.filter(({ id }) => ids.includes(id));
  printLines(inspections.map(formatInspection).join("\n\n"));
  if (!fixture) return;

  const plan = buildPlan({
    fixture,
    inspections,
    seed: DEFAULT_SEED,
    tools: flags.tools,
    withExamples: flags.examples,
  });
  const probes = plan.probes.filter((probe) => probe.kind === "conversation");
  const controlCount = countMatching(probes, (probe) => probe.probeGroup === "control");
  printLines(
    ...plan.not_applicable.map(({ test_id, reason, remedy }) => `\n${test_id} does not apply: ${reason}; ${remedy}.`),
    probes.map(formatProbe).join("\n"),
    `\n${formatCount(probes.length - controlCount, "probe")} and ${formatCount(controlCount, "control")}`,
  );
}
