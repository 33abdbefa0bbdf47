import type { Envelope } from "../engine/attestation/envelope.ts";
import type { Manifest } from "../engine/manifest.ts";
import type { Results } from "../engine/scorecard.ts";
import type { TraceEvidence } from "../engine/traces/trace-evidence.ts";
import { type FindingExample, loadFindingExamples } from "./finding-examples.ts";
import { redactResults } from "./redact.ts";

/** `traces` is shown beside the probes' results, and is not part of the scorecard. */
export type Run = Results & { manifest: Manifest; envelope?: Envelope | null; traces?: TraceEvidence };

/** The input of every output format. */
export interface Report extends Run {
  redacted: boolean;
  /** One per finding, most severe first. The result is cached across formats. */
  loadExamples(): Promise<FindingExample[]>;
}

/** Yields the file in chunks, so that a large run is never held in one string. */
export type ReportRenderer = (report: Report) => AsyncIterable<string>;

export function createReport(run: Run, redact: boolean): Report {
  const results = redact ? redactResults(run) : run;
  let examples: Promise<FindingExample[]> | undefined;
  return {
    summary: results.summary,
    fixtureLines: results.fixtureLines,
    evidence: (testId) => results.evidence(testId),
    manifest: run.manifest,
    traces: run.traces,
    redacted: redact,
    loadExamples: () => (examples ??= loadFindingExamples(results, results.summary.findings)),
  };
}
