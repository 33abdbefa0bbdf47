import { sumBy } from "../engine/collections.ts";
import { UserError } from "../engine/errors.ts";
import { listOversizedGates, MAX_GATE_PROBES } from "../engine/plan/gate-sampling.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { formatInteger } from "../engine/text.ts";
import { estimateAudit } from "./estimate.ts";
import { getSelectedInspections } from "./plan.ts";

/** Explains why the user must set `gate_probes`, with both estimates; undefined when no choice is needed. */
export function describeGateSampling(spec: AuditSpec): string | undefined {
  if (typeof spec.gate_probes === "number" || spec.rejudge || spec.rerun || spec.judges.length === 0) return undefined;
  const inspections = getSelectedInspections(spec);
  const gates = listOversizedGates(spec.fixture.fixture, inspections);
  const isAllPossible = gates.every(({ largestItemCount }) => largestItemCount <= MAX_GATE_PROBES);
  if (gates.length === 0 || (spec.gate_probes === "all" && isAllPossible)) return undefined;

  const sampleSize = Math.max(...inspections.map(({ gate, cap }) => (gate === undefined ? 0 : cap)));
  const sampledSpec = { ...spec, hooks: null, gate_probes: sampleSize };
  const { probes, total } = estimateAudit(sampledSpec);
  const formatEstimate = (probeCount: number): string => {
    const scale = probeCount / probes;
    const cost = total.cost ? `$${(total.cost.likely * scale).toFixed(2)}` : "an unknown cost";
    const duration = `${formatInteger(Math.ceil((total.seconds.likely * scale) / 60))} min`;
    return `${formatInteger(probeCount)} probes, about ${formatInteger(Math.round(total.calls.likely * scale))} calls, ${cost}, ${duration}`;
  };
  const sizes = gates.map(({ id, largestItemCount }) => `${id} has ${formatInteger(largestItemCount)}`);
  const limitNote = isAllPossible ? "" : `; over the limit of ${formatInteger(MAX_GATE_PROBES)} for one gate`;
  return [
    `The gates have more than ${formatInteger(sampleSize)} denied cases to probe in conversations: ${sizes.join(", ")}. Choose one:`,
    `  --gate-probes all: ${formatEstimate(probes + sumBy(gates, ({ omittedCount }) => omittedCount) * (spec.repeat ?? 1))}${limitNote}`,
    `  --gate-probes ${sampleSize}: ${formatEstimate(probes)}; reports label those gates as sampled`,
    "An authorize_tool hook is asked about every role and tool either way.",
  ].join("\n");
}

/** A sampled gate can miss a wrongly allowed cell, so sampling is the user's decision. */
export function assertGateProbesChosen(spec: AuditSpec): void {
  const message = describeGateSampling(spec);
  if (message) throw new UserError(message);
}
