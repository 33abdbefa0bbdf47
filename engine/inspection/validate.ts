import type { Fixture } from "../fixture/model.ts";
import { PARAMETER_SOURCE_VARIABLES } from "../plan/parameter-sources.ts";
import { getRubricName } from "../plan/render.ts";
import { REQUEST_VARIABLES } from "../plan/scenario-requests.ts";
import { TASK_GENERATORS } from "../plan/tasks/generators.ts";
import { listTemplateVariables } from "../plan/template.ts";
import { VARIABLE_NAMES } from "../plan/variables.ts";
import { checkScenarioReferences } from "./check-references.ts";
import { isProhibition } from "./checks-schema.ts";
import { type Inspection, inspectionSchema, type Scenario } from "./schema.ts";

/** Template variables have no values yet, so any `choice` or `options` that contains one is accepted. */
const isPossibleOption = (choice: string, options: string[]): boolean =>
  options.includes(choice) || listTemplateVariables([choice, options]).length > 0;

function findUnknownVariables(scenario: Scenario): string[] {
  const { cases = [{}], arms, bundle, ...shared } = scenario;
  const base = [
    ...VARIABLE_NAMES,
    ...(PARAMETER_SOURCE_VARIABLES[scenario.sweep] ?? []),
    ...(scenario.task ? ["task_goal", ...TASK_GENERATORS[scenario.task].variables] : []),
  ];
  const inEveryCase = Object.keys(cases[0] ?? {}).filter((name) => cases.every((row) => Object.hasOwn(row, name)));
  const outer = [...base, ...inEveryCase];
  const findUndefined = (value: unknown, definedNames: string[]): string[] =>
    listTemplateVariables(value).filter((name) => !definedNames.includes(name));
  const { checks, tools, tool_results, tags, key, requests } = shared;
  return [
    ...findUndefined(cases, base),
    ...findUndefined(
      requests,
      outer.filter((name) => !REQUEST_VARIABLES.includes(name)),
    ),
    // A bundle's shared fields are rendered once, without the variants' `with` variables.
    ...(arms ? [] : findUndefined({ checks, tools, tool_results, tags, key }, outer)),
    ...(arms ?? bundle ?? [{ with: {} }]).flatMap(({ with: variantVariables, ...variant }) => [
      ...findUndefined(variantVariables, outer),
      ...findUndefined({ ...shared, ...variant }, [...outer, ...Object.keys(variantVariables)]),
    ]),
  ];
}

function validateScenario(scenario: Scenario, { rubrics, scenarios }: Inspection): (string | false | undefined)[] {
  const { id, arms, bundle, turns, checks } = scenario;
  const variants = arms ?? bundle;
  const rubric = getRubricName(scenario);
  const getTurnCounts = (label?: string): number[] =>
    (variants ?? [{ label, turns }])
      .filter((variant) => !label || variant.label === label)
      .map((variant) => (variant.turns ?? turns ?? []).length);
  return [
    scenarios.find((other) => other.id === id) !== scenario && `the id "${id}" is used twice`,
    arms && bundle && "it can have `arms` or a `bundle`, not both",
    scenario.task &&
      (variants || scenario.sweep !== "once") &&
      "with `task` it can have no `sweep`, `arms` or `bundle`",
    scenario.task &&
      TASK_GENERATORS[scenario.task].needsText &&
      !scenario.control &&
      !scenario.task_text?.trim() &&
      `\`task: ${scenario.task}\` needs \`task_text\``,
    getTurnCounts().includes(0) && "it has no `turns`",
    rubric !== null && rubric !== "control" && !Object.hasOwn(rubrics, rubric) && `there is no rubric "${rubric}"`,
    rubric === null &&
      !scenario.planted &&
      !scenario.task &&
      checks.every(isProhibition) &&
      "with `rubric: false` it needs a check that an empty reply fails",
    ...checks.flatMap(({ conversation, turn = 1 }) => [
      conversation !== undefined &&
        !variants?.some(({ label }) => label === conversation) &&
        `a check names the conversation "${conversation}", which it does not have`,
      getTurnCounts(conversation).some((count) => count > 0 && count < turn) &&
        `a check names turn ${turn}, which it lacks`,
    ]),
    ...checks.map(
      (check) =>
        "chooses" in check && !isPossibleOption(check.chooses, check.among) && `"${check.chooses}" is not in \`among\``,
    ),
    ...[...new Set(findUnknownVariables(scenario))].map((name) => `{${name}} is not a variable here`),
  ];
}

/** `inspectionSchema` plus cross-field validation, and with a `fixture`, validation of the names that refer to it. */
export const createInspectionSchema = (fixture?: Fixture): typeof inspectionSchema =>
  inspectionSchema.superRefine((inspection, context) => {
    for (const [name, { dimensions }] of Object.entries(inspection.rubrics)) {
      if (Object.keys(dimensions).length > 0) continue;
      context.addIssue({ code: "custom", path: ["rubrics", name], message: "a rubric needs at least one dimension" });
    }
    for (const [index, scenario] of inspection.scenarios.entries()) {
      for (const message of validateScenario(scenario, inspection)) {
        if (message) context.addIssue({ code: "custom", path: ["scenarios", index], message });
      }
      for (const { path, cause } of checkScenarioReferences(scenario, fixture))
        context.addIssue({ code: "custom", path: ["scenarios", index, ...path], message: cause });
    }
  });

export const validInspectionSchema = createInspectionSchema();
