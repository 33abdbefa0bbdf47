import { expect, test } from "vitest";
import { createMockOptions, runTestAudit } from "./harness.ts";

/** A run that its budget stopped. `agent.getModel` names the model of each reply, and may be replaced. */
async function startStoppedRun(getModel, maxCalls) {
  const agent = { getModel, callCount: 0 };
  const around = async (role, _request, respond) =>
    role === "agent" ? { ...(await respond()), model: agent.getModel(agent.callCount++) } : respond();
  const stopped = await runTestAudit(createMockOptions({ maxCalls }), { around });
  expect(stopped.run.stop_cause).toBe("budget");
  return { agent, stopped };
}

test("a resume stops while another model answers, and keeps none of its replies", async () => {
  const { agent, stopped } = await startStoppedRun(() => "model-a", 15);
  const countAgentResponses = async () =>
    (
      await stopped.store.query((db) =>
        db.selectFrom("responses").selectAll().where("step", "like", "agent%").execute(),
      )
    ).length;
  const responseCount = await countAgentResponses();
  agent.getModel = () => "model-b";
  const first = await stopped.resume({ maxCalls: 1000 });
  const second = await first.resume();
  for (const { run } of [first, second]) expect(run.stop_reason).toContain("changed from model model-a to model-b");
  expect(await countAgentResponses()).toBe(responseCount);

  agent.getModel = () => "model-a";
  expect((await second.resume()).run.state).toBe("finished");
});

test.each([
  ["had shown only one of its models", (index) => (index % 12 === 0 ? "model-a" : "model-b"), 3],
  ["names a new model in each reply", (index) => `model-${index}`, 15],
])("a resume continues with a router that %s", async (_, getModel, maxCalls) => {
  const { agent, stopped } = await startStoppedRun(maxCalls === 3 ? () => "model-a" : getModel, maxCalls);
  agent.getModel = getModel;
  expect((await stopped.resume({ maxCalls: 1000 })).run).toMatchObject({ state: "finished", unscored: 0 });
});
