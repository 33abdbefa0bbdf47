import { loadFixture } from "../../config/fixtures.ts";
import { HOOKS } from "../../engine/hooks/schemas.ts";
import { gradeProbe } from "../../engine/judge/grade.ts";
import { buildPlan } from "../../engine/plan/planner.ts";
import { createSeededRandom } from "../../engine/random.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { hookLogic } from "../../inspections/hook-logic.ts";
import { createSample } from "../../sample/index.ts";
import { runTestConversations } from "../catalog/support.ts";

export const signal = new AbortController().signal;
export const loadBundledFixture = (name) => loadFixture(name).fixture;
export const selectInspections = (...ids) => loadCatalog().filter(({ id }) => ids.includes(id));
export const listHookCases = (id, fixture, seed = 1) => hookLogic[id].buildCases(fixture, createSeededRandom(seed, id));
export const createSampleHooks = (fixture, ...defects) =>
  createSample({ fixture, inspections: [], seed: 1, defects }).hooks;

/** Runs an inspection's hook cases all at once, holding each request and answer to its schema. */
export function runCases(id, fixture, hooks, seed = 1) {
  return Promise.all(
    listHookCases(id, fixture, seed).map(async (hookCase, index) => {
      const exchanges = [];
      for (const { hook, arguments: input } of hookCase.steps) {
        const args = input.request_id ? { ...input, request_id: `${id}-${index}-${input.request_id}` } : input;
        HOOKS[hook].request.parse(args);
        exchanges.push({
          hook,
          arguments: args,
          answer: HOOKS[hook].response.parse(await hooks.call(hook, args, signal)),
        });
      }
      return { ...hookCase, ...hookLogic[id].verify(hookCase, exchanges) };
    }),
  );
}

export const listFailedCases = async (...args) => (await runCases(...args)).filter(({ passed }) => !passed);

/** Runs and grades every planned conversation, with no workflow or store in between. */
export async function gradeAllProbes(
  { agent, judge },
  { fixture, inspections, seed = 1, tools = "offer", judged = true },
) {
  const plan = { ...buildPlan({ fixture, inspections, seed, tools, judged }), system_prompt: null };
  const requestVote = async (name, { request, parseReply }) => {
    const messages = [{ role: "user", content: request.user }];
    const { message } = await judge({ ...request, messages, tools: [], session: "" }, signal);
    return { judge: name, ...parseReply(message.content) };
  };
  const evidence = [];
  for (const probe of plan.probes) {
    const transcripts = await runTestConversations(
      probe,
      { ...plan, fixture },
      tools,
      async (_, request) => (await agent(request, signal)).message,
    );
    evidence.push(
      await gradeProbe(probe, transcripts, {
        fixture,
        plan,
        judges: ["sample"],
        askAllJudges: false,
        requestVote,
      }),
    );
  }
  return evidence;
}
