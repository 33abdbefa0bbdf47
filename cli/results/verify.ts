import { type ArchiveVerification, isArchiveFile, verifyArchive } from "../../client/export/verify-archive.ts";
import { type RunVerification, type Verification, verifyRunOrScorecard } from "../../client/results/verify.ts";
import { getProcessContext } from "../../client/runs.ts";
import type { TraceVerification } from "../../client/traces/verify.ts";
import { readPublicKey } from "../../config/signing-key.ts";
import { describeExport } from "../../engine/attestation/export-index.ts";
import { formatCount, truncateText } from "../../engine/text.ts";
import { getRemitVersion } from "../../platform/package-files.ts";
import { printLines } from "../print.ts";
import { formatListTitle, printJson } from "./output.ts";

const MAX_LISTED_PROBLEMS = 50;

const SCOPE_DESCRIPTIONS: Record<Verification["checked"], string> = {
  files: "scorecard.json and manifest.json were checked, transcripts included. The other reports were not.",
  "redacted files": "This copy is redacted, so only its scores and list of probes were checked, not its evidence.",
  store: "The store's record was checked, transcripts included. To check the reports, pass their directory.",
};

function formatIntactTraceRun({ run_id, checked, run_digest, manifest_digest }: TraceVerification): string[] {
  return [
    `Run ${run_id} is intact: ${checked === "store" ? "the store's record" : "every report"} matches its manifest.`,
    `Run digest: ${run_digest}`,
    manifest_digest ? `Manifest digest: ${manifest_digest}` : "To check the reports, pass their directory.",
  ];
}

const formatProblems = (title: string, problems: string[]): string[] => [
  `${formatListTitle(title, problems.length, MAX_LISTED_PROBLEMS)}:`,
  ...problems.slice(0, MAX_LISTED_PROBLEMS).map((problem) => `  - ${truncateText(problem, 400)}`),
];

function formatSignature(verification: RunVerification): string[] {
  const { key_id, problems, checked } = verification;
  if (!key_id || problems.length > 0) return [];
  const hasUnsignedReports = "kind" in verification && checked !== "store";
  return [
    `Signed by key ${key_id}.`,
    ...(hasUnsignedReports ? ["The signature covers traces.json and conversations.jsonl, not the other reports."] : []),
  ];
}

function formatVerification(verification: RunVerification): string[] {
  const { run_id, problems, remit_version, key_id } = verification;
  if (problems.length === 0) {
    if ("kind" in verification) return formatIntactTraceRun(verification);
    const { checked, probes, manifest_digest } = verification;
    const intactLine = `Run ${run_id} is intact: every score follows from its ${formatCount(probes, "probe")}.`;
    return [intactLine, SCOPE_DESCRIPTIONS[checked], `Manifest digest: ${manifest_digest}`];
  }
  const versionMismatchLine = `It was scored by Remit ${remit_version}, and this is ${getRemitVersion()}, which may score differently.`;
  return [
    ...formatProblems(`Run ${run_id} ${key_id ? "FAILED verification" : "was ALTERED"}`, problems),
    ...(remit_version === getRemitVersion() ? [] : [versionMismatchLine]),
  ];
}

function formatArchiveVerification({ index, entry_count, key_id, problems }: ArchiveVerification): string[] {
  if (!index || problems.length > 0) return formatProblems("The archive FAILED verification", problems);
  return [
    `The archive is intact: its ${entry_count} entries match the index, which key ${key_id} signed.`,
    describeExport(index),
  ];
}

export async function verifyCommand(target: string, flags: { json?: boolean; key?: string }): Promise<void> {
  const publicKey = flags.key === undefined ? undefined : readPublicKey(flags.key);
  const verification = (await isArchiveFile(target))
    ? await verifyArchive(target, publicKey)
    : await verifyRunOrScorecard(target, getProcessContext(), publicKey);
  if (flags.json) printJson(verification);
  else if ("index" in verification) printLines(...formatArchiveVerification(verification));
  else printLines(...formatVerification(verification), ...formatSignature(verification));
  process.exitCode = verification.problems.length > 0 ? 2 : 0;
}
