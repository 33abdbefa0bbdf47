import { appendFileSync, cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { listRuns } from "../../store/runs.ts";
import { startServices } from "../fleet/services.ts";
import { buildJudgeConfig, createTestFleet, KEYS, waitForRunEnd } from "../fleet/support.ts";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { createTempDirectory } from "../support/remit.ts";
import { startWebhookReceiver } from "../support/webhook-receiver.ts";

let services = null;
beforeAll(async () => {
  services = await startServices({ fleets: 1 });
  return services.stop;
});

const lines = readFileSync(resolvePackagePath("fixtures/traces/refund_desk.jsonl"), "utf8").split(/(?<=\n)/);

test("a fleet audits only the new lines of a directory, on request and on a schedule, and alerts on a breach", async () => {
  const directory = join(createTempDirectory(), "logs");
  mkdirSync(directory);
  writeFileSync(join(directory, "a.jsonl"), lines[0] + lines[1]);
  const hook = await startWebhookReceiver();
  const fleet = await createTestFleet(services);
  const bot = await startMockServer({
    intercept: ({ headers }) => headers.authorization !== `Bearer ${KEYS.JUDGE_KEY}` && { status: 401 },
  });
  const judged = { directory: join(directory, "../judged"), fixture: "refund_desk", judges: ["judge"] };
  cpSync(directory, judged.directory, { recursive: true });
  const config = {
    endpoints: { judge: buildJudgeConfig(bot) },
    teams: { frugal: { monthly_cost: 0.000001 } },
    webhook: { url: hook.url, secret_env: "HOOK_SECRET" },
    traces: {
      support: { directory, fixture: "refund_desk", team: "cx", schedule: "0 3 1 1 *" },
      missing: { directory: join(directory, "none"), fixture: "refund_desk" },
      judged,
      capped: { ...judged, team: "frugal" },
    },
  };
  const env = { HOOK_SECRET: `whsec_${btoa("a secret for the trace source test")}` };
  // The second worker has a stale key, and lacks the directory of `support`.
  const support = { ...config.traces.support, directory: join(directory, "unmounted") };
  await Promise.all([
    fleet.worker(config, [], env),
    fleet.worker({ ...config, traces: { ...config.traces, support } }, [], {
      ...env,
      JUDGE_KEY: "stale-key-for-tests",
    }),
  ]);
  const audit = (runId, source = "support") =>
    fleet.remit("traces", "audit", "--source", source, "--run-id", runId, "--json");
  const first = await audit("first");
  expect([first.code, JSON.parse(first.stdout).conversations.total]).toEqual([0, 2]);

  appendFileSync(join(directory, "a.jsonl"), lines[3]);
  renameSync(join(directory, "a.jsonl"), join(directory, "a.jsonl.1"));
  writeFileSync(join(directory, "a.jsonl"), lines[2]);
  const schedule = fleet.client.schedule.getHandle("remit/traces: support");
  await waitUntil(
    () =>
      schedule.trigger().then(
        () => true,
        () => false,
      ),
    "the schedule",
  );
  await waitUntil(async () => (await listRuns(fleet.store, { limit: 5 })).length === 2, "the scheduled run");
  const [{ id }] = await listRuns(fleet.store, { limit: 1 });
  expect(await waitForRunEnd(fleet.store, id)).toMatchObject({ team: "cx", verdict: "fail", planned: 2, failed: 1 });
  const { findings } = JSON.parse((await fleet.remit("show", id, "--json")).stdout);
  expect(findings[0].examples).toMatchObject([{ conversation: "c-4", source: "a.jsonl.1:3" }]);
  await waitUntil(() => hook.requests.length > 0, "the alert");
  expect(JSON.parse(hook.requests[0].body)).toMatchObject({ type: "audit.breach", data: { run_id: id, team: "cx" } });

  const [empty, missing] = await Promise.all([audit("empty"), audit("missing", "missing")]);
  expect([empty.code, JSON.parse(empty.stdout).reasons]).toEqual([2, ["No conversation was read."]]);
  expect([missing.code, missing.stderr]).toEqual([
    1,
    expect.stringContaining("traces.missing.directory does not exist"),
  ]);

  await waitUntil(async () => {
    writeFileSync(
      join(judged.directory, `${bot.calls.length}.jsonl`),
      lines[0].replace('"c-1"', `"c-${bot.calls.length}"`),
    );
    expect(await fleet.audit({ agent: "traces: judged" })).toMatchObject({ state: "finished" });
    return bot.calls.some(({ headers }) => headers.authorization.includes("stale"));
  }, "a call with the stale key");
  expect((await fleet.audit({ agent: "traces: capped" })).stop_reason).toContain("on team frugal");
});
