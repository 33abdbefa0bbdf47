import { createReadStream, existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { computeDigest } from "../../engine/digest.ts";
import { UserError } from "../../engine/errors.ts";
import { parseJson } from "../../engine/text.ts";
import {
  findRecordAlterations,
  findReportAlterations,
  type TraceRunRecord,
  traceManifestSchema,
} from "../../engine/traces/manifest.ts";
import { computeStreamDigest } from "../../platform/stream-digest.ts";
import { readJsonFile } from "../../reports/scorecard-files.ts";
import { CONVERSATIONS_FILE, MANIFEST_FILE, SUMMARY_FILE, TRACE_REPORT_FILES } from "../../reports/traces/files.ts";
import { computeResultDigests } from "../../runner/traces/run-record.ts";
import type { Store } from "../../store/store.ts";
import { getTraceSpec } from "../../store/traces.ts";
import { getTraceResult } from "./reports.ts";

export interface TraceVerification extends Pick<TraceRunRecord, "kind" | "run_id" | "remit_version" | "run_digest"> {
  checked: "files" | "redacted files" | "store";
  /** Null for the store, which has no report files. */
  manifest_digest: string | null;
  /** One message per detected alteration. */
  problems: string[];
}

const selectIdentity = ({
  kind,
  run_id,
  remit_version,
  run_digest,
}: TraceRunRecord): Omit<TraceVerification, "checked" | "manifest_digest" | "problems"> => ({
  kind,
  run_id,
  remit_version,
  run_digest,
});

/** The report directory of a trace run that `path` is, or is a file in. */
export function findTraceReportDirectory(path: string): string | null {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return null;
  const directory = stats.isDirectory() ? path : dirname(path);
  const hasFile = (name: string): boolean => existsSync(join(directory, name));
  return !hasFile("scorecard.json") && [SUMMARY_FILE, CONVERSATIONS_FILE].some(hasFile) ? directory : null;
}

export async function verifyTraceReports(directory: string): Promise<TraceVerification> {
  const manifest = await readJsonFile(join(directory, MANIFEST_FILE), traceManifestSchema, "manifest");
  const fileDigests: Record<string, string | null> = {};
  for (const { name } of TRACE_REPORT_FILES) {
    const path = join(directory, name);
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) throw new UserError(`${path} is not a file.`);
    fileDigests[name] = existsSync(path) ? await computeStreamDigest(createReadStream(path)) : null;
  }
  const { redacted, manifest_digest } = manifest;
  const [summaryDigest, outcomes_digest] = [fileDigests[SUMMARY_FILE], fileDigests[CONVERSATIONS_FILE]];
  const readSummary = (): unknown => parseJson(readFileSync(join(directory, SUMMARY_FILE), "utf8"));
  const problems = findReportAlterations(manifest, fileDigests, {
    ...(outcomes_digest && { outcomes_digest }),
    ...(summaryDigest && !redacted && { summary_digest: computeDigest(readSummary()) }),
  });
  return { ...selectIdentity(manifest), checked: redacted ? "redacted files" : "files", manifest_digest, problems };
}

export async function verifyStoredTraceRun(store: Store, runId: string): Promise<TraceVerification> {
  const { summary, record } = await getTraceResult(store, runId);
  const digests = await computeResultDigests(store, await getTraceSpec(store, runId), summary);
  const problems = findRecordAlterations(record, digests);
  return { ...selectIdentity(record), checked: "store", manifest_digest: null, problems };
}
