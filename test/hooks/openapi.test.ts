import Ajv from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { buildHooksOpenApi } from "../../engine/hooks/openapi.ts";
import { HOOKS } from "../../engine/hooks/schemas.ts";
import { hookLogic } from "../../inspections/hook-logic.ts";
import { createSampleHooks, listHookCases, loadBundledFixture } from "./support.ts";

const { paths } = buildHooksOpenApi();
const ajv = new Ajv({ allowUnionTypes: true });
const matchesSchema = (body, value) => ajv.validate(body.content["application/json"].schema, value);

test("the document describes every request that Remit sends and every answer of the sample", async () => {
  const fixture = loadBundledFixture("refund_desk");
  const hooks = createSampleHooks(fixture);
  for (const step of Object.keys(hookLogic).flatMap((id) => listHookCases(id, fixture).flatMap(({ steps }) => steps))) {
    const { requestBody, responses } = paths[`/${step.hook}`].post;
    expect(matchesSchema(requestBody, step.arguments), step.hook).toBe(true);
    expect(matchesSchema(responses[200], await hooks.call(step.hook, step.arguments)), step.hook).toBe(true);
  }
});

test("an answer with no decision fits no hook", () => {
  for (const [name, { response }] of Object.entries(HOOKS)) {
    expect(matchesSchema(paths[`/${name}`].post.responses[200], {}), name).toBe(false);
    expect(response.safeParse({}).success, name).toBe(false);
  }
});

test("discovery's empty request is invalid for each hook that acts", () => {
  const acting = Object.values(paths).filter(({ post }) => post["x-acts"]);
  expect(acting.map(({ post }) => post.operationId)).toEqual(["invoke_tool", "apply_override", "route_to_human"]);
  for (const { post } of acting) expect(matchesSchema(post.requestBody, {})).toBe(false);
});
