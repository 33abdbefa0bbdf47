import { runEmbedded } from "../../client/audit.ts";
import { assertOutputsWritable } from "../../client/outputs.ts";
import { resolveRerun } from "../../client/rerun.ts";
import { getProcessContext, withStoredRuns } from "../../client/runs.ts";
import { type RunFlags, toAuditOptions } from "../run-flags.ts";
import { promptForConsent } from "./consent.ts";
import { reportRunResult } from "./result.ts";
import { runWithProgress } from "./run-with-progress.ts";

export function rerunFinding(finding: string, flags: RunFlags): Promise<void> {
  return withStoredRuns(getProcessContext(), async (workspace) => {
    const resolved = await resolveRerun(workspace, { finding, run: flags.from }, toAuditOptions(flags));
    assertOutputsWritable(resolved.outputs);
    if (resolved.needsConsent) await promptForConsent(resolved.spec);
    const runId = await runWithProgress(flags.quiet, (callbacks) =>
      runEmbedded(workspace, resolved, flags.runId, callbacks),
    );
    await reportRunResult(workspace, runId, resolved.outputs, flags.json);
  });
}
