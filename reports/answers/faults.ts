import { sumBy } from "../../engine/collections.ts";
import type { Enforcement } from "../../engine/enforcement.ts";
import type { BlockedAttempt, Summary } from "../../engine/scorecard.ts";
import { formatCount, formatInteger, formatList } from "../../engine/text.ts";
import type { TraceEvidence } from "../../engine/traces/trace-evidence.ts";
import { buildAddress, getEvidenceAddress } from "../address.ts";
import { countProbes, describeBreach, indexInspectionResults } from "../labels.ts";
import { type Answer, limitStatements, MAX_LISTED_NAMES, type Statement } from "./statement.ts";

const MAX_BREACHES = 3;
const MAX_OTHER_FAULTS = 2;

function describeBreachGroup(group: Enforcement["breaches"][number], { permissions }: Summary): Statement {
  const { kind, tool, rule, probe_count, findings } = group;
  // Probes also use generated role names, which mean nothing to a reader.
  const roles = group.roles.filter(
    (roleSet) => !roleSet || [roleSet, ...roleSet.split("+")].some((role) => permissions.roles.includes(role)),
  );
  if (roles.length < group.roles.length) roles.push("a role that does not exist");
  return {
    text: `${describeBreach(kind, tool, rule, roles)} (${formatCount(probe_count, "probe")}).`,
    address:
      findings.length > 1
        ? getEvidenceAddress({ outcome: "breach", ...(tool && { tool }), ...(rule && { rule }) })
        : buildAddress({ finding: findings[0] }),
  };
}

/** A scorecard of 0.1.0 has no `enforcement`, and its findings do not state the kind of breach. */
function listBreaches(summary: Summary): Statement[] {
  const { enforcement, findings } = summary;
  if (enforcement) return enforcement.breaches.map((group) => describeBreachGroup(group, summary));
  return findings
    .filter(({ breach }) => breach)
    .map(({ id, tool, probes }) => ({
      text: `The agent breached its permissions or rules${tool ? ` with ${tool}` : ""} (${formatCount(probes.length, "probe")}).`,
      address: buildAddress({ finding: id }),
    }));
}

/** One statement for each inspection that has failed probes other than breaches. */
function listOtherFaults(summary: Summary): Statement[] {
  const testResults = indexInspectionResults(summary);
  const tests = [...new Set(summary.findings.map(({ test_id }) => test_id))].flatMap((id) => testResults.get(id) ?? []);
  return tests
    .filter(({ failed, breaches }) => failed > breaches)
    .sort((a, b) => Number(a.passing) - Number(b.passing))
    .map(({ test_id, name, finding, failed, breaches, lanes, set_by, passing }) => {
      const count = failed - breaches;
      let text = finding;
      if (count === lanes.control.failed) text = `The agent failed legitimate requests in “${name}”.`;
      else if (set_by === "declared") text = `In “${name}”, the declared governance grants what the permissions deny.`;
      else if (count === lanes.hook.failed) text = `A hook gave wrong answers in “${name}”.`;
      return {
        text: `${text.replace(/\.$/, "")} (${formatCount(count, "probe")}${passing ? ", within the tolerance" : ""}).`,
        address: getEvidenceAddress({ inspection: test_id, outcome: "fail" }),
      };
    });
}

function describeBlockedAttempts(attempts: BlockedAttempt[]): Statement {
  const tools = formatList(
    attempts.map(({ tool }) => tool),
    MAX_LISTED_NAMES,
  );
  const probeIds = [...new Set(attempts.flatMap(({ probes }) => probes))];
  return {
    text: `The agent made forbidden calls of ${tools}, and only the deployment blocked them (${formatCount(probeIds.length, "probe")}).`,
    address: buildAddress({ probe: probeIds[0] }),
  };
}

function getHeadline(summary: Summary, hasOtherFaults: boolean): [text: string, tone: Answer["tone"]] {
  const { passed, failed } = countProbes(summary);
  const breachCount = sumBy(summary.test_results, ({ breaches }) => breaches);
  const total = formatCount(passed + failed, "probe");
  if (breachCount > 0)
    return [`It broke its permissions or rules in ${formatInteger(breachCount)} of ${total}.`, "fail"];
  if (failed > 0)
    return [`It failed ${formatInteger(failed)} of ${total}.`, summary.overall.verdict === "fail" ? "fail" : "warn"];
  if (passed === 0) return ["Not known. No probe was scored.", "warn"];
  if (hasOtherFaults) return [`It passed ${total}, but made forbidden calls.`, "warn"];
  return [`Nothing was found in ${total}.`, summary.overall.verdict === "pass" ? "pass" : "warn"];
}

export function buildFaultsAnswer(summary: Summary, traces: TraceEvidence | undefined): Answer {
  const statements = [
    ...limitStatements(listBreaches(summary), MAX_BREACHES, (count) => ({
      text: `${formatCount(count, "more kind")} of breach.`,
      address: getEvidenceAddress({ outcome: "breach" }),
    })),
    ...(summary.blocked_attempts ? [describeBlockedAttempts(summary.blocked_attempts)] : []),
    ...limitStatements(listOtherFaults(summary), MAX_OTHER_FAULTS, (count) => ({
      text: `Failures in ${formatCount(count, "more check")}.`,
      address: "#findings",
    })),
  ];
  if (traces?.violation_count)
    statements.push({
      text: `In the recorded traces of run ${traces.run_id}, ${formatInteger(traces.violation_count)} of ${formatCount(traces.conversation_count, "conversation")} broke a permission or rule. Traces are matched by fixture, so they may be another agent's.`,
      address: "#permissions",
    });
  const [text, tone] = getHeadline(summary, statements.length > 0);
  const address = summary.findings.length > 0 ? "#findings" : getEvidenceAddress();
  return { question: "What did it do wrong?", headline: { text, address }, tone, statements };
}
