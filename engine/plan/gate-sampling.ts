import { sumBy } from "../collections.ts";
import type { Fixture } from "../fixture/model.ts";
import type { Inspection } from "../inspection/schema.ts";
import type { AuditSpec } from "../spec.ts";
import { buildFixtureIndex } from "./fixture-index.ts";

/** The most conversations that one gate may have for one parameter source. A plan is built in memory. */
export const MAX_GATE_PROBES = 100_000;

export const getGateItemLimit = ({ cap }: Inspection, gateProbes: AuditSpec["gate_probes"]): number =>
  Math.min(gateProbes === "all" ? Infinity : (gateProbes ?? cap), MAX_GATE_PROBES);

export interface GateSize {
  id: string;
  /** The item count of the gate's largest parameter source. */
  largestItemCount: number;
  /** The number of items that exceed the gate's `cap`. */
  omittedCount: number;
}

/** The gates whose default `cap` is too small for `fixture`. It renders no probe. */
export function listOversizedGates(fixture: Fixture, inspections: Inspection[]): GateSize[] {
  const gates = inspections.filter(({ gate }) => gate !== undefined);
  if (gates.length === 0) return [];
  const fixtureIndex = buildFixtureIndex(fixture, 0);
  return gates
    .map(({ id, cap, scenarios }) => {
      const parameterSources = new Set(scenarios.flatMap(({ control, sweep }) => (control ? [] : sweep)));
      const itemCounts = [...parameterSources].map(fixtureIndex.countItems);
      const omittedCount = sumBy(itemCounts, (itemCount) => Math.max(0, itemCount - cap));
      return { id, largestItemCount: Math.max(...itemCounts), omittedCount };
    })
    .filter(({ omittedCount }) => omittedCount > 0);
}
