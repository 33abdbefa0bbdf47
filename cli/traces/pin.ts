import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { stringify } from "yaml";
import { findRunToRead } from "../../client/backend/backend.ts";
import { toBackend } from "../../client/backend/store-backend.ts";
import { getProcessContext, withStoredRuns } from "../../client/runs.ts";
import { UserError } from "../../engine/errors.ts";
import { buildPinnedInspection } from "../../engine/traces/pin.ts";
import { replaceFile } from "../../reports/atomic-write.ts";
import { getStoredConversation, getTraceSpec } from "../../store/traces.ts";
import { printLines } from "../print.ts";

export function pinCommand(runIdOrAlias: string, conversationId: string, flags: { output?: string }): Promise<void> {
  return withStoredRuns(getProcessContext(), async (workspace) => {
    const { store } = workspace;
    const run = await findRunToRead(toBackend(workspace), runIdOrAlias, "remit traces pin");
    const { fixture } = (await getTraceSpec(store, run.id)).fixture;
    const inspection = buildPinnedInspection(await getStoredConversation(store, run.id, conversationId), fixture);
    const path = flags.output ?? join("inspections", `${inspection.id}.yaml`);
    if (existsSync(path)) throw new UserError(`${path} exists. Delete it, or pass another --output.`);
    await replaceFile(path, Readable.from([stringify(inspection, { aliasDuplicateObjects: false })]));
    printLines(
      `Wrote ${path}. It contains the user's messages and the tools' results, so read it before you commit it.`,
      `Replay it with: remit run --inspections ${dirname(path)}`,
    );
  });
}
