// Records the workflows' histories in test/recorded: `node test/fleet/record.ts`.
// Run it before a release. What a release recorded stays as it is.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { historyToJSON } from "@temporalio/common/lib/proto-utils";
import { getRemitVersion, resolvePackagePath } from "../../platform/package-files.ts";
import { openTemporal } from "../../workers/fleet/temporal.ts";
import { waitUntil } from "../support/mock-server.ts";
import { startRemit } from "../support/remit.ts";
import { startServices } from "./services.ts";

const cwd = mkdtempSync(join(tmpdir(), "remit-record-"));
const saveRecording = (name, value) =>
  writeFileSync(
    resolvePackagePath(`test/recorded/${name}.json`),
    `${JSON.stringify(value).replaceAll(`@${hostname()}`, "@host")}\n`,
  );
const agents = { bot: { endpoint: "mock", fixture: "smoke_tiny", tests: ["B01"], schedule: "0 3 29 2 *" } };
writeFileSync(join(cwd, "remit.yaml"), JSON.stringify({ endpoints: { mock: { provider: "mock" } }, agents }));
mkdirSync(resolvePackagePath("test/recorded"), { recursive: true });

const services = await startServices();
const env = await services.newFleet();
const worker = startRemit(["worker"], { cwd, env });
const { client, close } = openTemporal(env);
const schedule = client.schedule.getHandle("remit/bot");
await waitUntil(() => schedule.describe().catch(() => null));
await schedule.trigger("SKIP");
await waitUntil(async () => (await schedule.describe()).info.recentActions.length > 0);
const histories = {};
for (let id = (await schedule.describe()).info.recentActions[0].action.workflow.workflowId; id;) {
  const handle = client.workflow.getHandle(id);
  await handle.result();
  const history = await handle.fetchHistory();
  histories[id] = JSON.parse(historyToJSON(history));
  id = history.events.find((item) => item.startChildWorkflowExecutionInitiatedEventAttributes)
    ?.startChildWorkflowExecutionInitiatedEventAttributes.workflowId;
}
saveRecording(`histories-${getRemitVersion()}`, histories);

worker.child.kill();
await Promise.all([worker.ended, close()]);
await services.stop();
rmSync(cwd, { recursive: true });
