import type { Endpoint } from "../endpoint.ts";
import type { LoadedFixture } from "../fixture/model.ts";
import type { UntrustedOrigin } from "../rules/context.ts";
import type { AuditSpec, Budget } from "../spec.ts";
import type { Speaker, Transcript } from "../transcript.ts";
import type { TraceFormat } from "./readers/types.ts";

/** Precedes the fixture's name where a list of runs has an agent's name. */
export const TRACE_RUN_NAME_PREFIX = "traces: ";

export const isTraceRunName = (name: string): boolean => name.startsWith(TRACE_RUN_NAME_PREFIX);

export interface TraceInput {
  path: string;
  /** The name in reports. */
  name: string;
  /** The length of the prefix that an earlier run has read. The lines in it are skipped. */
  auditedByteCount?: number;
  /** A source's file as it was listed: the length to read, its SHA-256, and the inode and modification time. */
  snapshot?: { byteCount: number; digest: string; version: string };
}

export interface TraceFile extends TraceInput {
  /** The size when the run started. Bytes appended later are not read. */
  byteCount: number;
  /** The digest of the file's first bytes, which detects a replaced file on resume. */
  headDigest: string;
}

export interface TraceJudging {
  judges: Endpoint[];
  budget: Budget;
  /** The team of the run's source, and its cap. */
  payer?: Pick<AuditSpec, "team" | "team_monthly_cost">;
  /** The number of conversations on which the prose rules are judged. */
  sampleSize: number;
  seed: number;
  outageTimeoutSeconds: number;
}

export interface RuleVerdict {
  result: "allowed" | "undecided" | "violated";
  reason: string;
}

/** The panel's verdicts on one conversation, by rule id. */
export type RuleVerdicts = Map<string, RuleVerdict>;

/** Everything that a trace run needs in order to resume. */
export interface TraceSpec {
  fixture: LoadedFixture;
  /** The files of each file shard. The span partitions are numbered after these shards. */
  fileShards: TraceFile[][];
  spanPartitionCount: number;
  /** The entry of the config's `traces` whose new files the run reads. */
  source?: { name: string; directory: string };
  format?: TraceFormat;
  messagesPath?: string;
  /** The roles of a user whom neither the trace nor the fixture gives any. */
  defaultRoles?: string[];
  /** The id of the fixture's user who stands in when a trace names none. */
  defaultUser?: string;
  redact: boolean;
  /** Absent when the run has no judges. */
  judging?: TraceJudging;
  startedAtMs: number;
}

export type ConversationOutcome = "fail" | "undecided" | "suspected" | "pass";

export interface TraceViolation {
  /** Null when the fixture's `permissions` decided. */
  rule_id: string | null;
  /** Null, like `call_index`, when the judges found a prose rule violated. */
  tool: string | null;
  /** The zero-based index among the conversation's calls. */
  call_index: number | null;
  severity: "breach" | "suspected";
  /** Includes the deciding values. */
  reason: string;
  /** The call with its arguments, truncated. */
  call: string;
  deciding_arguments?: string[];
  origins?: UntrustedOrigin[];
}

export interface EvaluatedConversation {
  id: string;
  /** `FILE:N`, where N is the line or the array element; `spans` for a conversation joined from spans. */
  source: string;
  time: string | null;
  /** Null when the user could not be resolved. `id` is absent when only the roles are known. */
  user: (Pick<Speaker, "roles" | "attributes"> & Partial<Speaker>) | null;
  outcome: ConversationOutcome;
  violations: TraceViolation[];
  /** The calls that code could not verify. A `reason` quotes no transcript text. */
  unknowns: Pick<TraceViolation, "tool" | "call_index" | "reason">[];
  transcript: Transcript;
}

/** One line of conversations.jsonl. */
export const formatOutcomeLine = ({ id, outcome, violations }: EvaluatedConversation): string =>
  `${JSON.stringify({ id, outcome, violations: violations.map(({ rule_id, tool, call_index, severity }) => ({ rule_id, tool, call_index, severity })) })}\n`;
