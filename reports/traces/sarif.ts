import type { LoadedFixture } from "../../engine/fixture/model.ts";
import type { TraceSummary } from "../../engine/traces/summary-types.ts";
import { getRemitVersion } from "../../platform/package-files.ts";
import { locateResult, SARIF_SCHEMA, toArtifactUri, toSarifMessage } from "../sarif.ts";
import { formatExampleLines, formatFindingTitle, getRuleLabel } from "./labels.ts";

const MAX_EXAMPLES = 3;

/** One result per finding, located at its rule or tool in the fixture. */
export function renderTraceSarif(summary: TraceSummary, { source, lines }: LoadedFixture): string {
  const { run_id, fixture, verdict, reasons, redacted, findings } = summary;
  const uri = toArtifactUri(source);
  const rules = summary.rules.map(({ rule_id, description }) => ({
    id: getRuleLabel(rule_id),
    shortDescription: toSarifMessage(description),
  }));
  const results = findings.map((finding) => {
    const { rule_id, tool, severity, conversations, examples } = finding;
    const ruleId = getRuleLabel(rule_id);
    const text = [formatFindingTitle(finding), ...examples.slice(0, MAX_EXAMPLES).flatMap(formatExampleLines)].join(
      "\n",
    );
    return {
      ...{ ruleId, level: severity === "breach" ? "error" : "warning", message: toSarifMessage(text) },
      ...locateResult(
        ["traces", fixture, ruleId, tool ?? ""],
        uri,
        lines[rule_id === null ? `tool:${tool}` : `rule:${rule_id}`] ?? 1,
      ),
      occurrenceCount: conversations,
    };
  });
  const notifications = reasons.map((reason) => ({ level: "warning", message: toSarifMessage(reason) }));
  const run = {
    tool: { driver: { name: "Remit", version: getRemitVersion(), rules } },
    automationDetails: { id: `remit-traces/${encodeURIComponent(fixture)}/${run_id}` },
    invocations: [{ executionSuccessful: verdict !== "incomplete", toolExecutionNotifications: notifications }],
    results,
    properties: { verdict, redacted },
  };
  return `${JSON.stringify({ $schema: SARIF_SCHEMA, version: "2.1.0", runs: [run] }, null, 2)}\n`;
}
