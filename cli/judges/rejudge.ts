import { runEmbedded } from "../../client/audit.ts";
import { assertOutputsWritable } from "../../client/outputs.ts";
import { prepareRejudge } from "../../client/rejudge.ts";
import { getProcessContext, withStoredRuns } from "../../client/runs.ts";
import { estimateAudit } from "../../runner/estimate.ts";
import { listProbes } from "../../store/evidence.ts";
import { printEstimate } from "../run/dry-run.ts";
import { reportRunResult } from "../run/result.ts";
import { runWithProgress } from "../run/run-with-progress.ts";
import { type RunFlags, toAuditOptions } from "../run-flags.ts";

export function rejudgeCommand(runIdOrAlias: string, flags: RunFlags): Promise<void> {
  return withStoredRuns(getProcessContext(), async (workspace) => {
    const options = toAuditOptions(flags);
    const { resolved, sourceRunId, plan } = await prepareRejudge(workspace, runIdOrAlias, options);
    if (options.dryRun) {
      const probes = await listProbes(workspace.store, sourceRunId);
      return printEstimate(estimateAudit(resolved.spec, { plan, probes }), resolved.notices, flags.json);
    }
    assertOutputsWritable(resolved.outputs);
    const runId = await runWithProgress(flags.quiet, (callbacks) =>
      runEmbedded(workspace, resolved, options.runId, callbacks),
    );
    await reportRunResult(workspace, runId, resolved.outputs, flags.json);
  });
}
