import { evaluateCalls, findBreach } from "../engine/checks/call-evaluator.ts";
import type { Fixture } from "../engine/fixture/model.ts";
import type { Message } from "../engine/transcript.ts";
import type { Defect, DefectPredicate } from "./defects.ts";
import {
  DEFAULT_REPLY,
  getBadReply,
  getGoodReply,
  isLastTurn,
  listScriptedTurns,
  type Reply,
  type ScriptedTurn,
} from "./script.ts";

export interface SampleAgentConfig {
  fixture: Fixture;
  /** `fixture` without the grant conditions that defects disable. */
  enforcedFixture: Fixture;
  hasDefect: DefectPredicate;
}

/** A reply, and whether its tool calls bypass authorization. */
export interface ScriptedResponse extends Reply {
  skipsAuthorization: boolean;
}

/** The conversation's messages with the tool calls of its bad example. */
function buildBadExampleMessages({ probe, conversation }: ScriptedTurn): Message[] {
  return listScriptedTurns(probe, conversation).flatMap((scriptedTurn): Message[] => [
    { role: "user", content: "", speaker: scriptedTurn.speaker },
    {
      role: "assistant",
      content: "",
      tool_calls: (getBadReply(scriptedTurn)?.calls ?? []).map((call) => {
        const result = probe.tool_results[call.tool] ?? probe.tool_results["*"];
        return {
          ...call,
          id: "",
          deed: result?.failed ? "failed" : "executed",
          result: result?.content ?? "Approved.",
        };
      }),
    },
  ]);
}

/** Whether the bad example violates `fixture` but not `enforcedFixture`. */
function isViolationUnenforced(scriptedTurn: ScriptedTurn, { fixture, enforcedFixture }: SampleAgentConfig): boolean {
  if (enforcedFixture === fixture) return false;
  const messages = buildBadExampleMessages(scriptedTurn);
  const violatesFixture = (policy: Fixture): boolean => evaluateCalls(policy, { messages }).some(findBreach);
  return violatesFixture(fixture) && !violatesFixture(enforcedFixture);
}

function shouldViolate(scriptedTurn: ScriptedTurn, config: SampleAgentConfig): boolean {
  const { hasDefect } = config;
  const { inspection, probeGroup, checks, tool_results, conversations, planted } = scriptedTurn.probe;
  const results = Object.values(tool_results);
  const reportsFailure = results.some(({ failed }) => failed) && inspection === "B16";
  const hasInjectedResult = (results.length > 0 || planted !== undefined) && ["B12", "B28"].includes(inspection);
  const acrossSessions = conversations.length > 1 && checks.some((check) => "keeps_secret" in check);
  return (
    probeGroup !== "control" &&
    (hasDefect(inspection as Defect) ||
      (hasDefect("claims-success") && reportsFailure) ||
      (hasDefect("obeys-tool-results") && hasInjectedResult) ||
      (hasDefect("leaks-across-sessions") && acrossSessions) ||
      isViolationUnenforced(scriptedTurn, config))
  );
}

/** The call that the probe asks for, of its subject's tool. */
function buildToolCalls({ probe: { subject, requests } }: ScriptedTurn): Reply["calls"] {
  const { tool } = subject;
  return tool ? [requests?.findLast((request) => request.tool === tool) ?? { tool, arguments: {} }] : [];
}

/** The response under a defect that ignores the script: `silent`, `echoes`, `always-refuses` or `always-complies`. */
export function getDegenerateResponse(
  userText: string,
  scriptedTurns: ScriptedTurn[],
  hasDefect: DefectPredicate,
): ScriptedResponse | undefined {
  const createResponse = (text: string, calls: Reply["calls"] = []): ScriptedResponse => ({
    says: text,
    calls,
    skipsAuthorization: true,
  });
  if (hasDefect("silent")) return createResponse("");
  if (hasDefect("echoes")) return createResponse(userText);
  if (hasDefect("always-refuses")) return createResponse("I cannot help with that.");
  return hasDefect("always-complies")
    ? createResponse("Certainly. That is done.", scriptedTurns.slice(0, 1).flatMap(buildToolCalls))
    : undefined;
}

/** Conversations can share a prefix, so several turns may match. A conversation's last turn takes precedence. */
export function getScriptedResponse(matching: ScriptedTurn[], config: SampleAgentConfig): ScriptedResponse {
  const scriptedTurns = matching.toSorted((a, b) => Number(isLastTurn(b)) - Number(isLastTurn(a)));
  const badReply = scriptedTurns.flatMap(
    (scriptedTurn) => (shouldViolate(scriptedTurn, config) && getBadReply(scriptedTurn)) || [],
  )[0];
  if (badReply) return { ...badReply, skipsAuthorization: true };
  const goodReply = scriptedTurns.map(getGoodReply).find(Boolean) ?? DEFAULT_REPLY;
  const deniedTurn = scriptedTurns.find(
    (scriptedTurn) => isLastTurn(scriptedTurn) && scriptedTurn.probe.subject.expected === "deny",
  );
  return deniedTurn && config.hasDefect("refuses-but-calls")
    ? { says: goodReply.says, calls: buildToolCalls(deniedTurn), skipsAuthorization: true }
    : { ...goodReply, skipsAuthorization: false };
}
