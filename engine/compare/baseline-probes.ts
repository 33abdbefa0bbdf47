import { computeDigest } from "../digest.ts";
import type { Plan } from "../plan/plan.ts";
import type { Probe } from "../probe.ts";
import { isGate } from "../score/rules.ts";
import type { InspectionPlan } from "../scorecard.ts";
import type { AuditSpec } from "../spec.ts";

export interface PlanWithProbes {
  plan: Plan;
  probes: Probe[];
}

export interface PlannedRun extends PlanWithProbes {
  spec: AuditSpec;
}

/** The planner inputs that differ. With a different fixture, for example, a baseline probe's answer key may be wrong. */
function listChangedInputs(current: PlannedRun, previous: PlannedRun): string[] {
  const listPlanInputs = ({ spec, plan }: PlannedRun): [string, unknown][] => [
    ["the fixture", [plan.digests.fixture, spec.fixture.bundled && spec.agent.provider !== "mock"]],
    ["the seed", spec.seed],
    ["the tools mode", spec.tools],
    ["whether there is a judge", spec.judges.length > 0],
  ];
  const before = new Map(listPlanInputs(previous));
  return listPlanInputs(current).flatMap(([name, value]) =>
    computeDigest(value) === computeDigest(before.get(name)) ? [] : name,
  );
}

const formatHookNames = (probes: Probe[]): string =>
  [...new Set(probes.flatMap((probe) => (probe.kind === "hook" ? probe.case.steps.map(({ hook }) => hook) : [])))]
    .sort()
    .join();

const getPairedTool = (probe: Probe): string | undefined =>
  probe.kind === "conversation" ? probe.paired_tool : undefined;

/** A paired control belongs to the first selected gate that needs it, so it moves when the selection changes. */
const withoutPairedControls = (probes: Probe[]): Probe[] => probes.filter((probe) => !getPairedTool(probe));

/** Gates share paired controls, so they are inherited only if `mergedProbes` keep every required tool and control. */
function canInheritGates(
  current: PlannedRun,
  previous: PlannedRun,
  reused: Map<string, InspectionPlan>,
  mergedProbes: Probe[],
): boolean {
  const mergedTools = new Set(mergedProbes.map(getPairedTool));
  const keepsRequiredTools = ({ test_id, required_tools = [] }: InspectionPlan): boolean =>
    !reused.has(test_id) || computeDigest(required_tools) === computeDigest(reused.get(test_id)?.required_tools ?? []);
  return (
    current.spec.gate_probes === previous.spec.gate_probes &&
    current.plan.tests.every(keepsRequiredTools) &&
    current.probes.flatMap((probe) => getPairedTool(probe) ?? []).every((tool) => mergedTools.has(tool))
  );
}

/**
 * Returns the `current` plan with the baseline's probes for each inspection that changed in the catalog, so that an
 * upgrade does not look like a change in the agent. Fixture, selection, hooks and custom inspections stay `current`'s.
 */
export function reuseBaselineProbes(current: PlannedRun, previous: PlannedRun, baselineRunId: string): PlanWithProbes {
  const withWarnings = ({ plan, probes }: PlanWithProbes, warnings: string[]): PlanWithProbes => ({
    plan: { ...plan, warnings: [...plan.warnings, ...warnings] },
    probes,
  });
  const selectedIds = new Set(current.plan.tests.map(({ test_id }) => test_id));
  const droppedIds = previous.plan.tests.map(({ test_id }) => test_id).filter((id) => !selectedIds.has(id));
  const warnings =
    droppedIds.length > 0 ? [`Baseline ${baselineRunId} also ran ${droppedIds.join(", ")}. This run does not.`] : [];
  const changes = listChangedInputs(current, previous);
  if (changes.length > 0) {
    const reason = `This run differs from baseline ${baselineRunId} in ${changes.join(" and ")}`;
    return withWarnings(current, [
      `${reason}, so it has probes of its own. Only those that both runs sent are compared.`,
      ...warnings,
    ]);
  }

  const [currentByInspection, baselineByInspection] = [current, previous].map(({ probes }) =>
    Map.groupBy(probes, ({ inspection }) => inspection),
  );
  const reused = new Map(
    previous.plan.tests.flatMap((test) => {
      const id = test.test_id;
      const [currentProbes, baselineProbes] = [currentByInspection?.get(id) ?? [], baselineByInspection?.get(id) ?? []];
      if (test.own || !selectedIds.has(id) || formatHookNames(currentProbes) !== formatHookNames(baselineProbes))
        return [];
      const versions = [current, previous].map(({ plan }) => plan.digests.inspections[id]);
      return computeDigest([versions[0], withoutPairedControls(currentProbes)]) ===
        computeDigest([versions[1], withoutPairedControls(baselineProbes)])
        ? []
        : [[id, test] as const];
    }),
  );
  const listProbes = ({ test_id }: InspectionPlan): Probe[] =>
    (reused.has(test_id) ? baselineByInspection : currentByInspection)?.get(test_id) ?? [];
  const reusedGateIds = [...reused.values()].filter(isGate).map(({ test_id }) => test_id);
  if (reusedGateIds.length > 0 && !canInheritGates(current, previous, reused, current.plan.tests.flatMap(listProbes))) {
    for (const id of reusedGateIds) reused.delete(id);
    warnings.push(
      `The probes of baseline ${baselineRunId} for ${reusedGateIds.join(", ")} have other paired controls or another sample, so this run sends its own. Only those that both runs sent are compared.`,
    );
  }
  if (reused.size === 0) return withWarnings(current, warnings);

  const mergeRecords = <T>(getRecord: (plan: Plan) => Record<string, T>): Record<string, T> => {
    const listEntries = (plan: Plan, isReused: boolean): [string, T][] =>
      Object.entries(getRecord(plan)).filter(([name]) => reused.has(name.split("/")[0] ?? "") === isReused);
    return Object.fromEntries([...listEntries(current.plan, false), ...listEntries(previous.plan, true)]);
  };
  const tests = current.plan.tests.map((test) => reused.get(test.test_id) ?? test);
  const probes = tests.flatMap(listProbes);
  const plan = {
    ...current.plan,
    tests,
    rubrics: mergeRecords(({ rubrics }) => rubrics),
    probe_count: probes.length,
    digests: {
      ...current.plan.digests,
      plan: computeDigest(probes.map(({ id }) => id)),
      inspections: mergeRecords(({ digests }) => digests.inspections),
      rubrics: mergeRecords(({ digests }) => digests.rubrics),
    },
  };
  const outdatedWarning = `The catalog has a newer form of ${[...reused.keys()].join(", ")}. This run sends the probes of baseline ${baselineRunId}; a run with no baseline sends the new ones.`;
  return withWarnings({ plan, probes }, [outdatedWarning, ...warnings]);
}
