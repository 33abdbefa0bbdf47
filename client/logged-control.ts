import { logCommand } from "../store/access-log.ts";
import { getRun } from "../store/runs.ts";
import type { Store } from "../store/store.ts";
import type { AuditControl } from "./audit-control.ts";

/** Adds a command's starts and resumes to the access log. The service logs its own, with the caller's identity. */
export function withAccessLog(control: AuditControl, store: Store): AuditControl {
  return {
    ...control,
    async submit(submission) {
      const runId = await control.submit(submission);
      await logCommand(store, { action: "start", operation: "remit run", run: await getRun(store, runId) });
      return runId;
    },
    async resume(runId, budgets) {
      await control.resume(runId, budgets);
      await logCommand(store, { action: "resume", operation: "remit resume", run: await getRun(store, runId) });
    },
  };
}
