import type { Evidence } from "../../engine/evidence.ts";
import type { Finding, Summary } from "../../engine/scorecard.ts";
import type { TraceEvidence } from "../../engine/traces/trace-evidence.ts";
import type { Child } from "./dom.ts";
import type { AddressCodec } from "./navigation.ts";

/** Supplies evidence to the views on demand. */
export interface EvidenceSource {
  /** In plan order. The caller may stop iterating early. */
  streamEvidence(testId: string): AsyncIterable<Evidence>;
  getProbeEvidence(probeId: string): Promise<Evidence>;
}

/** The input of every view. */
export interface ReportContext {
  summary: Summary;
  source: EvidenceSource;
  traces?: TraceEvidence;
  redacted?: boolean;
  manifestDigest?: string;
  addressCodec?: AddressCodec;
  /** Controls that a host page adds, such as the service's review buttons. */
  renderFindingAction?(finding: Finding): Child;
  renderProbeAction?(evidence: Evidence): Child;
}
