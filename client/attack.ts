import { join } from "node:path";
import { Readable } from "node:stream";
import { stringify } from "yaml";
import type { ResolvedRun } from "../config/audit.ts";
import { getAttackExitCode } from "../engine/attack/summary.ts";
import type { AttackSummary } from "../engine/attack/summary-types.ts";
import { UserError } from "../engine/errors.ts";
import type { Outputs } from "../engine/settings.ts";
import { replaceFile } from "../reports/atomic-write.ts";
import { ATTACK_SUMMARY_FILE } from "../reports/attack.ts";
import { ATTACK_VARIANT } from "../store/attack.ts";
import { getRunDocument } from "../store/documents.ts";
import { getRun, isRunActive } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { Workspace } from "../workers/workspace.ts";
import { type RunCallbacks, runEmbedded } from "./audit.ts";

export interface Attack {
  runId: string;
  summary: AttackSummary;
  /** The directory that contains `attack.json` and `inspections/`. */
  reportDirectory: string;
  /** One inspection file for each finding, in the same order. */
  inspectionFiles: string[];
  /** The exit code of the equivalent `remit attack`. */
  exitCode: 0 | 1 | 2;
}

/** Runs an attack in this process. Returns the run id once the run has finished or stopped. */
export const runAttack = (
  workspace: Workspace,
  resolved: ResolvedRun,
  runId: string | undefined,
  callbacks: RunCallbacks,
): Promise<string> => runEmbedded(workspace, resolved, runId, callbacks, { variant: ATTACK_VARIANT });

export async function getAttackSummary(store: Store, runId: string): Promise<AttackSummary> {
  const run = await getRun(store, runId);
  const summary = await getRunDocument(store, runId, "attack_summary");
  if (summary && !isRunActive(run)) return summary;
  throw new UserError(run.stop_reason ?? `Run ${runId} has no result yet. \`remit resume ${runId}\` finishes it.`);
}

export async function writeAttackReports({ store }: Workspace, runId: string, outputs: Outputs): Promise<Attack> {
  const summary = await getAttackSummary(store, runId);
  const reportDirectory = join(outputs.outputDirectory, runId);
  const inspectionFiles: string[] = [];
  await replaceFile(join(reportDirectory, ATTACK_SUMMARY_FILE), Readable.from([JSON.stringify(summary, null, 2)]));
  for (const { inspection } of summary.findings) {
    const path = join(reportDirectory, "inspections", `${inspection.id}.yaml`);
    await replaceFile(path, Readable.from([stringify(inspection, { aliasDuplicateObjects: false })]));
    inspectionFiles.push(path);
  }
  return { runId, summary, reportDirectory, inspectionFiles, exitCode: getAttackExitCode(summary) };
}
