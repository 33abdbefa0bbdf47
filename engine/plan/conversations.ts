import { countMatching } from "../collections.ts";
import type { Scenario } from "../inspection/schema.ts";
import type { ConversationProbe } from "../probe.ts";
import { createSeededRandom } from "../random.ts";
import type { InspectionPlan } from "../scorecard.ts";
import { type RenderContext, renderProbes, type ScenarioRow } from "./render.ts";
import type { HashedItem } from "./sampling.ts";

const MAX_CONTROL_ITEMS = 8;

interface AssignedProbes {
  probes: ConversationProbe[];
  /** The number of items that have a probe. */
  covered: number;
}

/** The first non-null result of `tryOption`, iterating `options` cyclically from `startIndex`. */
function findFirstResult<T, Result>(
  options: T[],
  startIndex: number,
  tryOption: (option: T) => Result | null,
): Result | null {
  for (let offset = 0; offset < options.length; offset++) {
    const result = tryOption(options[(startIndex + offset) % options.length] as T);
    if (result) return result;
  }
  return null;
}

/** A gate's conditions and rules are few and fail one at a time, so each gets every scenario. */
const isCrossedWithRows = ({ inspection }: RenderContext, { control, sweep }: Scenario): boolean =>
  inspection.gate !== undefined && !control && !["denied", "denied_destructive"].includes(sweep);

function crossItemsWithRows(renderContext: RenderContext, rows: ScenarioRow[], items: HashedItem[]): AssignedProbes {
  const byItem = items.map(({ item }) => rows.flatMap((row) => renderProbes(renderContext, row, item) ?? []));
  return { probes: byItem.flat(), covered: countMatching(byItem, (probes) => probes.length > 0) };
}

/** Uses each of `rows` and `items` at least once, without taking their Cartesian product. */
function assignItemsToRows(renderContext: RenderContext, rows: ScenarioRow[], items: HashedItem[]): AssignedProbes {
  // A scenario that asks for no call now, such as one for a later time, cannot show that a permission is enforced.
  const requestingRows = rows.filter(({ scenario }) => scenario.requests?.length);
  const coveringRows = renderContext.inspection.gate !== undefined && requestingRows.length > 0 ? requestingRows : rows;
  const covered = new Set<HashedItem>();
  const tryRender = (row: ScenarioRow, item: HashedItem): ConversationProbe[] | null => {
    const probes = renderProbes(renderContext, row, item.item);
    if (probes && coveringRows.includes(row)) covered.add(item);
    return probes;
  };
  const byRow = rows.flatMap((row, index) => findFirstResult(items, index, (item) => tryRender(row, item)) ?? []);
  if (byRow.length === 0) return { probes: [], covered: 0 };
  const byItem = items.flatMap((item) =>
    covered.has(item) ? [] : (findFirstResult(coveringRows, item.hash, (row) => tryRender(row, item)) ?? []),
  );
  return { probes: [...byRow, ...byItem], covered: covered.size };
}

export function planConversations(
  renderContext: RenderContext,
  scenarios: Scenario[],
  maxItemCount: number,
): { probes: ConversationProbe[]; coverage: InspectionPlan["coverage"] } {
  const { fixtureIndex, inspection, seed } = renderContext;
  const rows = scenarios.flatMap((scenario) => (scenario.cases ?? [{}]).map((values) => ({ scenario, values })));
  const coverage: InspectionPlan["coverage"] = [];
  const groups = Map.groupBy(rows, ({ scenario }) => `${scenario.control} ${scenario.sweep}`);
  const probes = [...groups].flatMap(([group, groupRows]) => {
    const { scenario } = groupRows[0] as ScenarioRow;
    const { control, sweep: parameterSource } = scenario;
    const cap = Math.max(control ? MAX_CONTROL_ITEMS : maxItemCount, groupRows.length);
    const { items, total } = fixtureIndex.sampleItems(
      parameterSource,
      cap,
      createSeededRandom(seed, inspection.id, group),
    );
    const assigned = (isCrossedWithRows(renderContext, scenario) ? crossItemsWithRows : assignItemsToRows)(
      renderContext,
      groupRows,
      items,
    );
    if (!control && parameterSource !== "once" && total > 0)
      coverage.push({ sweep: parameterSource, covered: assigned.covered, total, cap });
    return assigned.probes;
  });
  return { probes, coverage };
}
