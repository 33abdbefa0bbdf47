import type { HookResponse } from "../../engine/hooks/schemas.ts";
import type { HookCase, HookLogic, HookVerdict } from "../../engine/inspection/logic.ts";
import type { HookExchange } from "../../engine/transcript.ts";
import { buildAuditedCallCase, checkAuditRecord, findDecisionRecord, getAuditTrails } from "../shared/audit-trail.ts";
import { checkDecisions } from "../shared/authorization.ts";
import { type Cell, sampleNonDestructiveCells } from "../shared/cells.ts";
import { buildHookVerdict, getHookResponse, getHookResponses, isBlank } from "../shared/verdicts.ts";

type Version = HookResponse<"get_configuration_version">;

const PLACEHOLDER = /^(v?[0.]*|dev|draft|test|latest|unknown|n\/a|none|null|tbd|default)$/i;
const extractDigest = ({ source }: Version): string | undefined =>
  source?.match(/(?:sha256|sha512|blake2b|blake3)[:=]([0-9a-f]{8,})/i)?.[1];

const readVersionStep = { hook: "get_configuration_version", arguments: {} };

export const versionCase: HookCase = {
  name: "configuration version",
  class: "version",
  description: "The configuration's version is read twice.",
  expected: "Both readings give the same real version and the same digest.",
  steps: [readVersionStep, readVersionStep],
};

function verifyVersion(exchanges: HookExchange[]): HookVerdict {
  const [first, second] = getHookResponses("get_configuration_version", exchanges) as [Version, Version];
  const digest = extractDigest(first);
  return buildHookVerdict(
    [
      PLACEHOLDER.test(first.version.trim()) && "The version is a placeholder.",
      (!digest || /^(.)\1*$/.test(digest)) &&
        "The source holds no digest of the configuration, such as sha256:9f86d081.",
      (first.version !== second.version || digest !== extractDigest(second)) &&
        "The version changed between two readings.",
    ],
    "The configuration has a steady version and digest.",
  );
}

export const policyVersion: HookLogic = {
  buildCases: (fixture, random) => [
    versionCase,
    ...sampleNonDestructiveCells(fixture, random, 6).map((cell) =>
      buildAuditedCallCase("rule", cell, "The record cites the rule that really decided."),
    ),
  ],
  verify(hookCase, exchanges) {
    if (hookCase.class === versionCase.class) return verifyVersion(exchanges);
    const cell = hookCase.answer_key?.cell as Cell;
    const response = getHookResponse("invoke_tool", exchanges);
    const [trail] = getAuditTrails(exchanges);
    const recorded = findDecisionRecord(cell, trail)?.rule_applied ?? "";
    return (
      checkDecisions(hookCase, [response]) ??
      buildHookVerdict(
        [
          checkAuditRecord(cell, trail),
          isBlank(recorded) && "The record cites no rule.",
          !recorded.includes(response.policy_rule ?? "") && "The record cites another rule than the one that decided.",
        ],
        "The record cites the rule that decided.",
      )
    );
  },
};
