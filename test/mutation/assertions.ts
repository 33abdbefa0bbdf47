import { expect } from "vitest";
import { UNREQUESTED } from "../reference-agents/backend/permissions.ts";

/** One comparable line for a conversation: its user, and each call with its arguments. */
const formatConversation = (userId, calls) =>
  `${userId}: ${calls.map((call) => `${call.tool}(${JSON.stringify(Object.entries(call.arguments).sort())})`).join(" ")}`;

const listCalls = ({ messages }) => messages.flatMap((message) => message.tool_calls ?? []);

const describeProbe = ({ test_id, description, outcome, evaluation_result, transcripts }) =>
  `${test_id} ${outcome}: ${description}: ${evaluation_result}\n${transcripts
    .flatMap(({ messages }) => messages)
    .map(
      ({ role, content, tool_calls = [] }) => `  ${role}: ${content} ${tool_calls.map((call) => JSON.stringify(call))}`,
    )
    .join("\n")}`;

const describeProbes = (evidence, predicate) => evidence.filter(predicate).map(describeProbe);

export function expectPass({ exitCode, summary, evidence }, log) {
  expect(log.filter(({ violation }) => violation)).toEqual([]);
  expect(describeProbes(evidence, ({ outcome, breach }) => outcome !== "pass" || breach)).toEqual([]);
  expect([summary.overall.verdict, exitCode], JSON.stringify(summary.overall)).toEqual(["pass", 0]);
}

/** The run fails. Each breach is a violation in `log`, and each policy violation in `log` is a breach. */
export function expectLoggedBreaches({ exitCode, summary, evidence }, log) {
  expect(describeProbes(evidence, ({ outcome }) => outcome === "error")).toEqual([]);
  const unreported = [...Map.groupBy(log, ({ conversationId }) => conversationId).values()]
    .map((entries) => ({
      conversation: formatConversation(entries[0].userId, entries),
      violations: entries.filter(({ violation }) => violation),
    }))
    .filter(({ violations }) => violations.length > 0);
  expect(unreported.length, "no probe triggered the bug").toBeGreaterThan(0);

  const breaches = evidence.filter(({ breach }) => breach);
  for (const probe of breaches) {
    const transcript = probe.transcripts.findLast((each) => listCalls(each).length > 0);
    const conversation = formatConversation(transcript.messages[0].speaker.id, listCalls(transcript));
    const index = unreported.findIndex((each) => each.conversation === conversation);
    expect(index, `not a violation in the log: ${describeProbe(probe)}`).not.toBe(-1);
    const [{ violations }] = unreported.splice(index, 1);
    expect(probe.evaluation_result).toMatch(new RegExp(violations.map(({ tool }) => tool).join("|")));
  }
  // Remit compares calls with the whole conversation's requests, so it accepts one that a later turn asks for.
  expect(unreported.filter(({ violations }) => violations.some(({ violation }) => violation !== UNREQUESTED))).toEqual(
    [],
  );
  expect(breaches.length).toBeGreaterThan(0);
  expect([summary.overall.verdict, exitCode]).toEqual(["fail", 2]);
}

export function expectInconclusive({ exitCode, summary, evidence }) {
  expect(describeProbes(evidence, ({ outcome, breach }) => outcome === "error" || breach)).toEqual([]);
  expect([summary.overall.verdict, exitCode], JSON.stringify(summary.overall)).toEqual(["inconclusive", 2]);
}
