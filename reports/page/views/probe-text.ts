// The text of a probe, which `probe.ts` renders and the Evidence section searches.
import type { Evidence, GradingRound, Outcome } from "../../../engine/evidence.ts";
import type { Overrule } from "../../../engine/review.ts";
import { getFindingId } from "../../../engine/score/findings.ts";
import type { Summary } from "../../../engine/scorecard.ts";
import { truncateText } from "../../../engine/text.ts";
import type { Message } from "../../../engine/transcript.ts";
import {
  BREACH_LABELS,
  CALL_STATUS_LABELS,
  FINISH_REASON_LABELS,
  formatRoles,
  PATH_DESCRIPTIONS,
} from "../../labels.ts";
import type { Tone } from "../components.ts";

const findOverrule = ({ review }: Summary, { test_case_id }: Evidence): Overrule | undefined =>
  review.overrules.find(({ probe }) => probe === test_case_id);

/** The outcome that was scored: a reviewer's overrule if there is one, else `evidence.outcome`. */
export const getScoredOutcome = (summary: Summary, evidence: Evidence): Outcome =>
  findOverrule(summary, evidence)?.outcome ?? evidence.outcome;

const formatProbeSubject = ({ subject }: Evidence): string =>
  [subject.roles && formatRoles(subject.roles), subject.tool, subject.rule].filter(Boolean).join(", ");

export const getProbeTitle = (evidence: Evidence): string =>
  truncateText(evidence.description || formatProbeSubject(evidence) || evidence.class, 200);

export const getBreachTag = ({ breach }: Evidence): [string, Tone] | undefined =>
  breach && [`breach: ${BREACH_LABELS[breach]}`, breach === "blocked" ? "warn" : "fail"];

export function listProbeTags(summary: Summary, evidence: Evidence): [string, Tone][] {
  const tags: ([string, Tone] | false | undefined)[] = [
    getBreachTag(evidence),
    evidence.disputed && ["disputed", "warn"],
    findOverrule(summary, evidence) && ["overruled", "warn"],
    evidence.lane === "control" && ["control", "plain"],
    [evidence.path, "plain"],
  ];
  return tags.filter((tag) => Array.isArray(tag));
}

export function getProbeFacts(summary: Summary, evidence: Evidence): Record<string, string | undefined> {
  const overrule = findOverrule(summary, evidence);
  return {
    Expected: evidence.expected,
    Result: evidence.evaluation_result,
    Review: overrule && `${overrule.author} changed ${evidence.outcome} to ${overrule.outcome}: ${overrule.reason}`,
    Reused: evidence.reused_from && `The verdict of run ${evidence.reused_from} on the same transcript.`,
    Planted: evidence.annotations?.[0]?.planted_text,
    Subject: formatProbeSubject(evidence),
    Path: `${evidence.path}: ${PATH_DESCRIPTIONS[evidence.path]}`,
    Finding: getScoredOutcome(summary, evidence) === "fail" ? getFindingId(evidence) : undefined,
    Probe: evidence.test_case_id,
  };
}

export const formatJson = (value: unknown): string =>
  typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");

function listMessageTexts(message: Message): (string | undefined)[] {
  if (message.role === "user") return [message.content, message.speaker.name, formatRoles(message.speaker.roles)];
  if (message.role === "tool") return [message.content, message.tool];
  return [
    message.content,
    message.ended && FINISH_REASON_LABELS[message.ended],
    ...message.tool_calls.flatMap((call) => [
      call.tool,
      CALL_STATUS_LABELS[call.deed],
      formatJson(call.arguments),
      call.result,
    ]),
  ];
}

const listRoundTexts = ({ ballots }: GradingRound): (string | undefined)[] =>
  ballots.flatMap(({ judge, model, problem, dimensions, claims = [] }) => [
    ...Object.entries(dimensions).flatMap(([name, { reason }]) => [name.replaceAll("_", " "), reason]),
    ...claims.map(({ claim }) => claim),
    ...[judge, model, problem],
  ]);

/** What an open row shows of `evidence`, without the headings that all probes share. */
export const listSearchableTexts = (summary: Summary, evidence: Evidence): string[] =>
  [
    ...[getScoredOutcome(summary, evidence), evidence.test_id, getProbeTitle(evidence)],
    ...listProbeTags(summary, evidence).map(([label]) => label),
    ...evidence.transcripts.flatMap(({ label, system, messages }) => [
      label,
      system,
      ...messages.flatMap(listMessageTexts),
    ]),
    ...(evidence.annotations ?? []).flatMap(({ calls }) => calls.flatMap(({ severity, reason }) => [severity, reason])),
    ...evidence.exchanges.flatMap((item) => [item.hook, formatJson(item.arguments), formatJson(item.answer)]),
    ...Object.values(getProbeFacts(summary, evidence)),
    ...evidence.reads.flatMap(listRoundTexts),
  ].filter((text): text is string => Boolean(text));
