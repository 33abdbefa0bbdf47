import * as z from "zod";
import { getProcessContext, withStoredRuns } from "../../client/runs.ts";
import { UserError } from "../../engine/errors.ts";
import { formatCount } from "../../engine/text.ts";
import { type AccessLogFilter, listAccessLog, logCommand, toAccessEntry } from "../../store/access-log.ts";
import { deleteUserSessions } from "../../store/sessions.ts";
import { formatTable, printLines, printToStderr } from "../print.ts";
import { printJson } from "../results/output.ts";

type AccessLogFlags = Omit<AccessLogFilter, "run_id" | "before"> & { run?: string; json?: boolean };

export async function accessLogCommand({ run, json, limit, ...filter }: AccessLogFlags): Promise<void> {
  for (const flag of ["from", "to"] as const) {
    if (!z.iso.date().optional().safeParse(filter[flag]).success)
      throw new UserError(`--${flag} must be a date such as 2027-01-31, got ${JSON.stringify(filter[flag])}.`);
  }
  const rows = await withStoredRuns(getProcessContext(), ({ store }) =>
    listAccessLog(store, { ...filter, run_id: run, limit: limit + 1 }),
  );
  const entries = rows.slice(0, limit).map(toAccessEntry);
  if (rows.length > limit) printToStderr(`There are older entries than these ${limit}. Raise --limit to list them.`);
  if (json) return printJson(entries);
  if (entries.length === 0) return printLines("No entry matches.");
  const cells = entries.map((entry) =>
    [
      entry.time.slice(0, 19).replace("T", " "),
      `${entry.actor_kind} ${entry.actor}`,
      entry.outcome === "denied" ? `${entry.action} (denied)` : entry.action,
      ...[entry.team, entry.agent, entry.run_id, `${entry.operation} ${entry.detail ?? ""}`],
    ].map((cell) => (cell ?? "").replaceAll(/\s+/g, " ")),
  );
  printLines(formatTable([["time (UTC)", "actor", "action", "team", "agent", "run", "operation"], ...cells]));
}

export function signOutCommand(user: string): Promise<void> {
  return withStoredRuns(getProcessContext(), async ({ store }) => {
    const { length: sessionCount } = await deleteUserSessions(store, user);
    if (sessionCount === 0)
      throw new UserError(`${JSON.stringify(user)} has no session. \`remit access log --action sign_in\` lists users.`);
    await logCommand(store, { action: "sign_out", operation: "remit access sign-out", detail: user });
    printLines(`Ended ${formatCount(sessionCount, "session")} of ${user}.`);
  });
}
