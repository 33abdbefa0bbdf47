import { runAttack } from "../../client/attack.ts";
import { assertOutputsWritable } from "../../client/outputs.ts";
import { getProcessContext, withWorkspace } from "../../client/runs.ts";
import { type AttackOptions, resolveAttack } from "../../config/attack.ts";
import { promptForConsent } from "../run/consent.ts";
import { runWithProgress } from "../run/run-with-progress.ts";
import { type RunFlags, toAuditOptions } from "../run-flags.ts";
import { reportAttackResult } from "./result.ts";

type AttackFlags = RunFlags & Omit<AttackOptions, "extraHeaders">;

export async function attackCommand(flags: AttackFlags): Promise<void> {
  const { attempts, strategy, attacker, attackerModel, attackerApiKey } = flags;
  const options = { ...toAuditOptions(flags), attempts, strategy, attacker, attackerModel, attackerApiKey };
  const resolved = resolveAttack(options, getProcessContext());
  assertOutputsWritable(resolved.outputs);
  if (resolved.needsConsent) await promptForConsent(resolved.spec);
  await withWorkspace(getProcessContext(), async (workspace) => {
    const runId = await runWithProgress(flags.quiet, (callbacks) =>
      runAttack(workspace, resolved, flags.runId, callbacks),
    );
    await reportAttackResult(workspace, runId, resolved.outputs, flags.json);
  });
}
