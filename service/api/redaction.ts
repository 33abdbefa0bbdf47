// What the role `results` receives. Besides transcripts it loses the text that may quote one: endpoints' error messages,
// reviewers' reasons, and the tool names that an agent made up.
import { hasRole } from "../../engine/access-roles.ts";
import type { Evidence } from "../../engine/evidence.ts";
import { updateManifestDigests } from "../../engine/manifest.ts";
import type { Review } from "../../engine/review.ts";
import type { Summary } from "../../engine/scorecard.ts";
import { REDACTED } from "../../engine/text.ts";
import { redactEvidence } from "../../reports/redact.ts";
import type { Run } from "../../reports/report.ts";
import { NO_WORKER_PREFIX } from "../../store/submissions.ts";
import type { RunRow } from "../../store/tables.ts";
import type { ApiContext } from "./route.ts";

const REDACTED_REASON = "The reason may quote the agent or a judge, so it needs the role read.";
const UNKNOWN_TOOLS_WARNING = /^(The agent called tools that the fixture does not list) \(.*\)/s;

export const canReadTranscripts = ({ caller }: ApiContext): boolean => hasRole(caller.access, "read");

/** Remit writes the whole reason for these causes. */
const isOwnStopReason = ({ stop_cause }: RunRow): boolean =>
  ["budget", "interrupted", "breach"].includes(stop_cause ?? "");

export const getVisibleStopReason = (api: ApiContext, run: RunRow): string | null =>
  canReadTranscripts(api) || isOwnStopReason(run) ? run.stop_reason : run.stop_reason && REDACTED_REASON;

export const getVisiblePauseReason = (api: ApiContext, { paused }: RunRow): string | null =>
  canReadTranscripts(api) || paused?.startsWith(NO_WORKER_PREFIX) ? paused : paused && REDACTED_REASON;

export const toVisibleReview = <Item extends Review>(api: ApiContext, review: Item): Item =>
  canReadTranscripts(api) ? review : { ...review, reason: REDACTED };

export function toVisibleEvidence(api: ApiContext, evidence: Evidence): Evidence {
  if (canReadTranscripts(api)) return evidence;
  const { unknown_tool, failed_tool, called_tools = [] } = evidence;
  return redactEvidence({
    ...evidence,
    unknown_tool: unknown_tool && REDACTED,
    failed_tool: failed_tool && (called_tools.includes(failed_tool) ? failed_tool : REDACTED),
  });
}

/** The tool of a `claimed_success` has the name that the agent sent. */
const redactContradictions = ({ contradictions, permissions }: Summary): Summary["contradictions"] =>
  contradictions.map((item) =>
    item.kind !== "claimed_success" || !item.tool || permissions.tools.includes(item.tool)
      ? item
      : { ...item, tool: REDACTED, description: item.description.replace(`but ${item.tool}`, `but ${REDACTED}`) },
  );

export function toVisibleSummary(api: ApiContext, run: RunRow, summary: Summary): Summary {
  if (canReadTranscripts(api)) return summary;
  const { abort_reason, overall, warnings, review } = summary;
  const isAbortReasonVisible = !abort_reason || (abort_reason === run.stop_reason && isOwnStopReason(run));
  const redactAbortReason = (text: string): string =>
    isAbortReasonVisible ? text : text.replaceAll(abort_reason, REDACTED_REASON);
  const redactReviews = <Item extends Review>(reviews: Item[]): Item[] =>
    reviews.map((item) => toVisibleReview(api, item));
  return {
    ...summary,
    abort_reason: abort_reason && redactAbortReason(abort_reason),
    overall: { ...overall, reasons: overall.reasons.map(redactAbortReason) },
    warnings: warnings.map((warning) => redactAbortReason(warning.replace(UNKNOWN_TOOLS_WARNING, `$1 (${REDACTED})`))),
    contradictions: redactContradictions(summary),
    review: {
      ...review,
      overrules: redactReviews(review.overrules),
      accepted_risks: redactReviews(review.accepted_risks),
      ignored: redactReviews(review.ignored),
    },
  };
}

export function toVisibleResults(api: ApiContext, run: RunRow, results: Run): Run {
  if (canReadTranscripts(api)) return results;
  const summary = toVisibleSummary(api, run, results.summary);
  return {
    summary,
    manifest: updateManifestDigests(results.manifest, summary),
    fixtureLines: results.fixtureLines,
    traces: results.traces,
    async *evidence(testId) {
      for await (const evidence of results.evidence(testId)) yield toVisibleEvidence(api, evidence);
    },
  };
}
