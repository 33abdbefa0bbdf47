import { splitIntoChunks } from "../../engine/collections.ts";
import { gradeTestAudit, repeatEvidence } from "../reports/runs.ts";
import { CONFIG, createServiceWorkspace, mockAgent, storeRun, withoutFailures } from "./support.ts";

const DAY_MS = 86_400_000;
const TEAMS = ["cx", "finance", "legal", "platform"];

/** 1,000 agents with a run a night for 50 nights, and two runs of 10,000 probes. The nightly ones have rows alone. */
export async function createLargeWorkspace(env) {
  const agents = Array.from({ length: 1000 }, (_, index) => [`agent-${index}`, mockAgent(TEAMS[index % TEAMS.length])]);
  const workspace = await createServiceWorkspace({ ...CONFIG, agents: Object.fromEntries(agents) }, env);
  const audit = repeatEvidence(await gradeTestAudit(), 10_000);
  await storeRun(workspace.store, withoutFailures(audit), {
    id: "large-1",
    name: "agent-0",
    team: "cx",
    createdAtMs: Date.now() - 1000,
  });
  await storeRun(workspace.store, audit, { id: "large-2", name: "agent-0", team: "cx" });
  await workspace.store.transact("seed", async (db) => {
    const [failing, passing] = await db.selectFrom("runs").selectAll().orderBy("id", "desc").execute();
    const usage = await db.selectFrom("run_usage").selectAll().where("run_id", "=", "large-1").execute();
    const runs = agents.flatMap(([name, { team }], index) =>
      Array.from({ length: 50 }, (_, night) => ({
        ...((index * 7 + night * night) % 23 === 0 ? failing : passing),
        ...{ id: `${name}-${night}`, name, team, created_at: failing.created_at - night * DAY_MS - 5000 - index },
      })),
    );
    for (const batch of splitIntoChunks(runs, 500)) {
      await db.insertInto("runs").values(batch).execute();
      const spent = batch.flatMap(({ id }) => usage.map((row) => ({ ...row, run_id: id })));
      await db.insertInto("run_usage").values(spent).execute();
    }
  });
  return workspace;
}
