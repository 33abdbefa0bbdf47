import { existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { getSqlitePath } from "../../store/sqlite.ts";
import { listProcessesByDirectory, sendSignal } from "./checks.ts";
import { COMMON_FAULTS, waitWhileRunning } from "./faults.ts";

const killHelper = (matchesCommand) => ({
  triggers: ["start-up", "first call", "mid-run", "scoring"],
  async inject({ command, cwd }) {
    const findProcess = () => listProcessesByDirectory(cwd).find(({ command }) => matchesCommand(command));
    const pid = (await waitWhileRunning(command, findProcess)) ? findProcess()?.pid : undefined;
    if (!sendSignal(pid, "SIGKILL")) return false;
    // Until its parent has reaped it, the next fault would be simultaneous.
    await waitWhileRunning(command, () => !existsSync(`/proc/${pid}`));
    return true;
  },
});

function readStoredReplies(cwd) {
  const file = getSqlitePath(`${cwd}/.remit`);
  if (!existsSync(file)) return [];
  const database = new DatabaseSync(file, { readOnly: true, timeout: 5000 });
  try {
    const created = database.prepare("select 1 from sqlite_master where name = 'responses'").get();
    return created ? database.prepare("select probe_id, step, body from responses").all() : [];
  } finally {
    database.close();
  }
}

/** Each command brings its own Temporal server and worker, and the store is SQLite in the audit's directory. */
export const createEmbeddedHarness = async ({ keys }) => ({
  env: keys,
  faultsPerAudit: 9,
  faults: {
    ...COMMON_FAULTS,
    "kill -9 of the Temporal server": killHelper(
      (item) => item.includes("start-dev") && !item.includes("temporal-watchdog"),
    ),
    "kill -9 of its watchdog": killHelper((item) => item.includes("temporal-watchdog")),
  },
  storedReplies: async ({ cwd }) => readStoredReplies(cwd),
  close: async () => [],
});
