import { findRunToChange } from "../../client/backend/backend.ts";
import { withBackend } from "../../client/backend/open.ts";
import { cancelAndWait } from "../../client/fleet/cancel.ts";
import { getProcessContext } from "../../client/runs.ts";
import { isRunActive } from "../../store/runs.ts";
import { printLines, printToStderr } from "../print.ts";

export function cancelCommand(runIdOrAlias: string): Promise<void> {
  return withBackend(getProcessContext(), async (backend) => {
    const run = await findRunToChange(backend, runIdOrAlias);
    const { id } = run;
    if (!isRunActive(run)) return printLines(`Run ${id} has already ${run.state}.`);
    await backend.logCommand("cancel", "remit cancel", id);
    printToStderr(`Stopping run ${id}.`);
    const { state } = await cancelAndWait(backend, run);
    printLines(
      state === "finished" ? `Run ${id} finished first.` : `Run ${id} has stopped. Resume with: remit resume ${id}`,
    );
  });
}
