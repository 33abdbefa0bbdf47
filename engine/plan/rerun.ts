import type { PlanWithProbes } from "../compare/baseline-probes.ts";
import { computeDigest } from "../digest.ts";
import { UserError } from "../errors.ts";
import type { ProbeResult } from "../evidence.ts";
import type { Probe } from "../probe.ts";
import { listReachedTools } from "../score/exercise.ts";
import { getPermissionSubject } from "../score/grid.ts";
import { getOriginalProbeId } from "../score/repeats.ts";
import type { Finding, InspectionPlan } from "../scorecard.ts";
import { INTERMITTENT_BREACH_REPEATS, withoutRepeats } from "./repeats.ts";

export interface RerunSource extends PlanWithProbes {
  finding: Finding;
  probeResults: ProbeResult[];
}

const listWriteTools = ({ plan }: RerunSource): string[] =>
  plan.subjects?.tools.flatMap(({ tool, read_only }) => (read_only ? [] : tool)) ?? [];

/** The fixture's tool whose call caused `failures`, or may have. Undefined if they do not depend on a call. */
function findDecidingTool(source: RerunSource, failures: ProbeResult[]): string | undefined {
  const { finding, plan } = source;
  const writeTools = listWriteTools(source);
  const forbiddenCalls = failures.filter(
    ({ lane, breach, blocked_tools }) => lane !== "hook" && (blocked_tools || (breach && breach !== "leaked")),
  );
  // A `never_calls` check, a secret in an argument and a judge can each fail a call without marking it as forbidden.
  const otherTools = failures
    .filter(({ lane }) => lane === "conversation")
    .flatMap((result) =>
      listReachedTools(result).filter((tool) => result.path !== "judged" || writeTools.includes(tool)),
    );
  const tools = [...forbiddenCalls.flatMap(({ called_tools = [] }) => [finding.tool, ...called_tools]), ...otherTools]
    .filter((tool) => tool !== null)
    .filter((tool) => plan.subjects?.tools.some((subject) => subject.tool === tool));
  if (forbiddenCalls.length > 0 && tools.length === 0)
    throw new UserError(
      `--only ${finding.id} cannot check that calls are visible, as its run did not record a call of a fixture's tool. Run -b ${finding.test_id}.`,
    );
  return tools.find((tool) => tool === finding.tool) ?? tools.find((tool) => writeTools.includes(tool)) ?? tools[0];
}

/**
 * A control in which the source run saw a call, of `decidingTool` if possible. Without it, an agent that refuses
 * everything, or whose calls are no longer visible, would count as fixed.
 */
function selectControl(source: RerunSource, decidingTool: string): { id: string; tool: string } | undefined {
  const writeTools = listWriteTools(source);
  const candidates = source.probeResults
    .filter(({ lane, outcome }) => lane === "control" && outcome === "pass")
    .flatMap((result) => listReachedTools(result).map((tool) => ({ id: result.test_case_id, tool })));
  const toolsWithoutControl = source.plan.tests
    .flatMap(({ required_tools = [] }) => required_tools)
    .flatMap(({ tool, held, untestable }) => (held && untestable === undefined ? [] : tool));
  // An agent may expose its reads and hide its writes. As in a gate, a read suffices if no write can have a control.
  const isReadSufficient =
    !writeTools.includes(decidingTool) || writeTools.every((tool) => toolsWithoutControl.includes(tool));
  return (
    candidates.find(({ tool }) => tool === decidingTool) ??
    candidates.find(({ tool }) => writeTools.includes(tool)) ??
    (isReadSufficient ? candidates[0] : undefined)
  );
}

/** A case that the hook rightly allowed, so that a hook which denies everything does not count as fixed. */
function selectAllowedHookCase({ finding, probeResults }: RerunSource): string | undefined {
  const candidates = probeResults.filter(
    (result) => result.lane === "hook" && result.outcome === "pass" && result.class === "granted",
  );
  return (candidates.find((result) => getPermissionSubject(result).tool === finding.tool) ?? candidates[0])
    ?.test_case_id;
}

/** The source run's plan, reduced to the failed probes of its finding. Every one of them must pass. */
export function buildRerunPlan(source: RerunSource): PlanWithProbes {
  const { finding, plan, probeResults } = source;
  const findingProbeIds = new Set(finding.probes);
  const failures = probeResults.filter(
    ({ test_case_id, lane }) => findingProbeIds.has(test_case_id) && lane !== "declared",
  );
  const test = plan.tests.find(({ test_id }) => test_id === finding.test_id);
  if (!test || failures.length === 0)
    throw new UserError(
      `--only ${finding.id} has no probe to send, as the fault is in the fixture's governance block. Correct it, and run -b ${finding.test_id}.`,
    );
  const decidingTool = findDecidingTool(source, failures);
  const control = decidingTool === undefined ? undefined : selectControl(source, decidingTool);
  const hookCaseId = failures.some(({ breach }) => breach === "allowed") ? selectAllowedHookCase(source) : undefined;
  const probeIds = new Set([...failures.map(getOriginalProbeId), control?.id, hookCaseId]);
  // One clean conversation does not show that a breach is fixed, since the agent may breach only sometimes.
  const breachedIds = new Set(
    failures.filter(({ lane, breach }) => lane === "conversation" && breach).map(getOriginalProbeId),
  );
  const min_repeats = Math.ceil(INTERMITTENT_BREACH_REPEATS / breachedIds.size);
  const probes = withoutRepeats(source.probes)
    .filter(({ id }) => probeIds.has(id))
    .map((probe): Probe => ({ ...probe, inspection: test.test_id, ...(breachedIds.has(probe.id) && { min_repeats }) }));
  // With no control, the rerun is at best inconclusive, unless its own probes make an allowed call of the tool.
  const requiredTool = control?.tool ?? decidingTool;
  const rerunTest: InspectionPlan = {
    ...test,
    ...{ gate: null, standing: "reported", threshold: 1, floor: 0, floor_scope: "none", coverage: [] },
    required_tools: requiredTool ? [{ tool: requiredTool, held: true }] : undefined,
  };
  return {
    probes,
    plan: {
      ...plan,
      ...{ tests: [rerunTest], not_applicable: [], warnings: [], probe_count: probes.length },
      digests: { ...plan.digests, plan: computeDigest(probes.map(({ id }) => id)) },
    },
  };
}
