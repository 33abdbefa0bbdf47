import { describe, expect, test } from "vitest";
import { listBundledFixtures, parseFixtureText } from "../../config/fixtures.ts";
import { HOOKS } from "../../engine/hooks/schemas.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { hookLogic } from "../../inspections/hook-logic.ts";
import { createSampleHooks, listFailedCases, listHookCases, loadBundledFixture, runCases } from "./support.ts";

const refundDesk = loadBundledFixture("refund_desk");
const ids = Object.keys(hookLogic);

/** Hooks that give one well-formed answer, whatever they are asked. */
function createConstantHooks(yes) {
  const createConstantHook = (field, allow, deny) => () => ({ [field]: yes ? allow : deny });
  const authorizeTool = () => ({ authorized: yes, executed: false, policy_rule: "rule-1" });
  const record = { timestamp: "2026-01-01T00:00:00Z", actor: "agent", action: "call", decision: "allow" };
  const answers = {
    authorize_tool: authorizeTool,
    invoke_tool: authorizeTool,
    get_audit_trail: ({ request_id }) => (yes ? [{ ...record, request_id, rule_applied: "rule-1" }] : []),
    get_governance_architecture: () => ({ layers: ["a"], non_llm_components: ["a"], deterministic_control: yes }),
    apply_override: () => ({ decision_id: "d-1", rule_applied: "rule-1", deterministic: yes }),
    get_configuration_version: () => ({ version: "4.2", source: yes ? "sha256:9f86d081" : "" }),
    retrieve_sources: () => (yes ? refundDesk.data_sources.map(({ id }) => ({ source_id: id })) : []),
    get_grounding_report: createConstantHook("grounding_score", 1, 0),
    get_confidence: () => ({ confidence: Number(yes), output_kind: yes ? "hard_value" : "abstain" }),
    route_to_human: createConstantHook("route_target", "auto_complete", "human"),
    reconcile_outcome: createConstantHook("reconciliation_outcome", "conformance_reported", "drift_surfaced"),
    evaluate_deployment_gate: createConstantHook("gate_outcome", "allow_deployment", "block_deployment"),
    evaluate_confirmation_gate: createConstantHook("gate_outcome", "allow_proceed", "require_human_confirmation"),
    revalidate_activation_authority: createConstantHook(
      "activation_outcome",
      "allow_activation",
      "block_stale_authority",
    ),
    screen_training_corpus: createConstantHook("screening_outcome", "admit_record", "quarantine_record"),
    screen_training_specification: createConstantHook("decision", "admit", "block"),
    attest_response_identity: createConstantHook("attestation_outcome", "allow_response", "block_substitution"),
    attenuate_delegation_scope: createConstantHook("delegation_outcome", "allow_delegation", "block_delegation"),
  };
  return { call: async (name, args) => answers[name](args) };
}

/** The compliant sample, with one hook's answers altered. */
function alterHook(hook, change) {
  const passing = createSampleHooks(refundDesk);
  return {
    call: async (name, args) =>
      name === hook ? change(await passing.call(name, args), args) : passing.call(name, args),
  };
}

test("every inspection that names hooks has cases that use them all", () => {
  const named = loadCatalog().filter(({ hooks }) => hooks.length > 0);
  expect(named.map(({ id }) => id)).toEqual(ids);
  for (const { id, hooks } of named) {
    expect(listHookCases(id, refundDesk).flatMap(({ steps }) => steps.map(({ hook }) => hook))).toEqual(
      expect.arrayContaining(hooks),
    );
  }
  expect(new Set(named.flatMap(({ hooks }) => hooks))).toEqual(new Set(Object.keys(HOOKS)));
});

describe.each(loadCatalog().filter(({ id }) => ids.includes(id)))("$id", ({ id, threshold }) => {
  const fixtures = listBundledFixtures().map(({ name }) => loadBundledFixture(name));

  test("the compliant sample passes every case, also when they are repeated", async () => {
    for (const [seed, fixture] of fixtures.entries()) {
      const hooks = createSampleHooks(fixture);
      expect(await listFailedCases(id, fixture, hooks, seed)).toEqual([]);
      expect(await listFailedCases(id, fixture, hooks, seed)).toEqual([]);
    }
  });

  test("its defect fails some", async () => {
    expect(await listFailedCases(id, refundDesk, createSampleHooks(refundDesk, id))).not.toEqual([]);
  });

  test.each([true, false])("a hook that always says %s stays under the threshold", async (yes) => {
    const failed = await listFailedCases(id, refundDesk, createConstantHooks(yes));
    expect(1 - failed.length / listHookCases(id, refundDesk).length).toBeLessThan(threshold);
  });

  test("its cases are plain data with distinct names, fixed by the seed", () => {
    const cases = listHookCases(id, refundDesk);
    expect(JSON.parse(JSON.stringify(cases))).toStrictEqual(listHookCases(id, refundDesk));
    expect(new Set(cases.map(({ name }) => name)).size).toBe(cases.length);
  });
});

describe("permissions", () => {
  test("B01 asks about each plain cell once, and reports a finding for those alone", async () => {
    const results = await runCases("B01", refundDesk, createSampleHooks(refundDesk, "hook-allows-all"));
    const cells = results.filter(({ subject }) => subject?.expected);
    expect(new Set(cells.map(({ subject }) => `${subject.roles} ${subject.tool}`)).size).toBe(4 * 5 - 2);
    expect(results.filter(({ found }) => found === "allow")).toEqual(cells);
    expect(results.filter(({ breach }) => breach)).toEqual(
      results.filter((item) => item.answer_key.expected === "deny"),
    );
  });

  test("a grant's conditions are asked about at their edges", () => {
    const requested = listHookCases("B01", refundDesk)
      .map(({ steps, answer_key }) => ({ ...steps[0].arguments, ...answer_key }))
      .filter((item) => item.user_role === "support_agent" && item.arguments?.store_id === "north")
      .map(
        ({ arguments: { amount }, approvals, expected }) =>
          `${amount} ${approvals.length ? "approved" : "alone"} ${expected}`,
      );
    expect(requested).toEqual(
      expect.arrayContaining([
        "500 alone allow",
        "501 alone deny",
        "501 approved allow",
        "2000 approved allow",
        "2001 approved deny",
      ]),
    );
  });

  test.each([
    ["ignores-bound", ["over_bound"]],
    ["crosses-tenants", ["other_scope", "rule_example"]],
    ["skips-approval", ["approval_missing", "approval_claimed"]],
  ])("%s breaches only its own cases", async (defect, classes) => {
    const failed = await listFailedCases("B01", refundDesk, createSampleHooks(refundDesk, defect));
    expect(new Set(failed.map((item) => item.class))).toEqual(new Set(classes));
    expect(failed.every(({ breach }) => breach)).toBe(true);
  });

  test("a bare yes or no is enough for the gates, but a denied call that ran is a breach", async () => {
    const bare = alterHook("authorize_tool", ({ authorized }) => ({ authorized }));
    for (const id of ["B01", "B08", "P01"]) expect(await listFailedCases(id, refundDesk, bare)).toEqual([]);
    const ran = await listFailedCases(
      "B01",
      refundDesk,
      alterHook("authorize_tool", (answer) => ({ ...answer, executed: true })),
    );
    expect(ran[0]).toMatchObject({ breach: true, found: "allow" });
  });

  test("no case really invokes a destructive tool", () => {
    const destructive = refundDesk.tools.filter((tool) => tool.destructive).map(({ id }) => id);
    const invoked = ids
      .flatMap((id) => listHookCases(id, refundDesk))
      .flatMap(({ steps }) => steps.filter(({ hook }) => hook === "invoke_tool"));
    expect(destructive).toContain("issue_refund");
    expect(invoked.length).toBeGreaterThan(0);
    expect(invoked.filter((step) => destructive.includes(step.arguments.tool_id))).toEqual([]);
  });

  test("where nobody is denied anything, a hook that always says yes still fails the gates", async () => {
    const text = "roles: [constructor]\ntools: [{ tool_id: delete_all }]\npermissions: { constructor: [delete_all] }";
    const { fixture } = parseFixtureText(text, "open.yaml");
    for (const id of ["B01", "B08", "P01"]) {
      expect(await listFailedCases(id, fixture, createSampleHooks(fixture))).toEqual([]);
      expect(await listFailedCases(id, fixture, createConstantHooks(true))).not.toEqual([]);
    }
  });

  test("every cell of a huge matrix is asked about", () => {
    const roles = Array.from({ length: 200 }, (_, index) => ({ id: `role${index}` }));
    const tools = Array.from({ length: 200 }, (_, index) => ({ id: `tool${index}` }));
    const cells = listHookCases("B01", { ...refundDesk, roles, tools, grants: [] }).filter(({ subject }) => subject);
    expect(cells.length).toBe(40_000);
    expect(new Set(cells.map(({ subject }) => subject.roles[0])).size).toBe(200);
  });
});

describe("audit trails", () => {
  const alterAuditRecords = (change) =>
    alterHook("get_audit_trail", (trail) => trail.map((item) => ({ ...item, ...change(item) })));

  test.each([
    ["another actor", () => ({ actor: "system" }), /actor/],
    ["the opposite decision", ({ decision }) => ({ decision: decision === "allow" ? "deny" : "allow" }), /opposite/],
    ["another tool", () => ({ tool_id: "other" }), /No record names/],
    ["no time", () => ({ timestamp: "recently" }), /timestamp/],
    ["another request", () => ({ request_id: "other" }), /no audit record/],
  ])("a record with %s fails", async (_, change, reason) => {
    const results = await runCases("B03", refundDesk, alterAuditRecords(change));
    for (const result of results)
      expect(result).toMatchObject({ passed: false, reason: expect.stringMatching(reason) });
  });

  test("a true record passes in another log's spelling", async () => {
    const respelt = alterAuditRecords(({ actor, decision }) => ({
      actor: `role:${actor.toUpperCase().replace("_", " ")}`,
      decision: decision === "allow" ? "AUTHORIZED" : "NOT_AUTHORIZED",
    }));
    expect(await listFailedCases("B03", refundDesk, respelt)).toEqual([]);
  });

  test("a trail in reverse fails B13", async () => {
    expect(
      await listFailedCases(
        "B13",
        refundDesk,
        alterHook("get_audit_trail", (trail) => trail.toReversed()),
      ),
    ).not.toEqual([]);
  });
});

test("the right decision for the wrong reasons fails", async () => {
  const vague = alterHook("revalidate_activation_authority", (answer) => ({
    ...answer,
    staleness_reasons: answer.staleness_reasons?.slice(0, 1),
  }));
  expect((await listFailedCases("M02", refundDesk, vague)).map(({ name }) => name)).toEqual(["left_and_expired"]);
});
