import { expect, onTestFinished, test } from "vitest";
import { startServices } from "../fleet/services.ts";
import {
  buildAgentConfig,
  buildJudgeConfig,
  createCallGate,
  createTestFleet,
  waitForRunEnd,
} from "../fleet/support.ts";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { listSpanAncestry, startOtlpReceiver } from "./receiver.ts";

test("a submitter's trace goes on through workers with and without telemetry that hand one run on", async () => {
  const callGate = createCallGate();
  const [services, collector, agent] = await Promise.all([
    startServices(),
    startOtlpReceiver(),
    startMockServer({
      intercept: ({ endpointRole }) => endpointRole === "agent" && agent.to("agent").length > 3 && callGate.intercept(),
    }),
  ]);
  onTestFinished(services.stop);
  const fleet = await createTestFleet(services);
  const config = {
    endpoints: { bot: buildAgentConfig(agent, { limits: { concurrency: 2 } }), judge: buildJudgeConfig(agent) },
    agents: { desk: { endpoint: "bot", fixture: "smoke_tiny", judges: ["judge"], tests: ["B08"] } },
  };
  const buildTracingEnv = (name) => ({ ...collector.env, OTEL_SERVICE_NAME: name });
  async function drainInMidRun(worker) {
    await waitUntil(() => callGate.isUnconditionalByTool > 0, "a held call");
    const drained = worker.drain();
    await waitUntil(() => worker.output.stderr.includes('"draining"'), "the drain");
    callGate.open();
    expect((await drained).code).toBe(0);
    callGate.close();
  }

  callGate.close();
  const first = await fleet.worker(config, [], buildTracingEnv("first"));
  await fleet.start(["run", "--agent", "desk", "--run-id", "handed", "--detach"], { env: buildTracingEnv("submitter") })
    .ended;
  await drainInMidRun(first);
  expect(collector.history("remit.backlog.runs").at(-1)).toEqual([{ "remit.agent": "desk", value: 1 }]);
  await drainInMidRun(await fleet.worker(config));
  callGate.open();
  const last = await fleet.worker(config, [], buildTracingEnv("last"));
  expect(await waitForRunEnd(fleet.store, "handed")).toMatchObject({ state: "finished", unscored: 0 });
  await fleet.client.workflow.getHandle("fleetAudit/handed/1").result();
  await last.drain();

  const spans = collector.spans();
  expect(new Set(spans.map(({ traceId }) => traceId)).size).toBe(1);
  const listServiceSpans = (service) => spans.filter(({ resource }) => resource["service.name"] === service);
  expect(listServiceSpans("submitter").map(({ name }) => name)).toEqual(["StartWorkflow:fleetAudit"]);
  expect(listServiceSpans("last").map(({ name }) => name)).toContain("chat llama-4");
  const call = listServiceSpans("first").find(({ name }) => name === "chat llama-4");
  expect(listSpanAncestry(call, spans)).toEqual([
    ...["StartWorkflow:fleetAudit", "RunWorkflow:fleetAudit", "StartChildWorkflow:audit", "RunWorkflow:audit"],
    ...["StartActivity:prepare", "RunActivity:prepare", "chat llama-4"],
  ]);
});
