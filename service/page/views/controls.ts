import { hasRole } from "../../../engine/access-roles.ts";
import { suggestBudget } from "../../../engine/resume-hint.ts";
import { renderButton, renderNote } from "../../../reports/page/components.ts";
import type { Child } from "../../../reports/page/dom.ts";
import type { Agent, Run } from "../../api/schemas.ts";
import { buildRunPath, postJson } from "../api.ts";
import { renderActionButton } from "../components.ts";
import { type DialogField, openDialog } from "../dialog.ts";
import { VARIANT_NOTE } from "../status.ts";
import { buildViewUrl, navigateTo, type ViewContext } from "../view-context.ts";

/** By the flag that a run's stop reason names. */
const BUDGET_FIELDS = [
  { flag: "--max-calls", key: "max_calls", label: "New limit of calls", step: "1" },
  { flag: "--judge-budget", key: "judge_calls", label: "New limit of judge calls", step: "1" },
  { flag: "--max-cost", key: "max_cost", label: "New limit in US dollars", step: "any" },
];

const postRunAction = (id: string, verb: string, body = {}): Promise<void> =>
  postJson(buildRunPath(id, verb), body).then(() => navigateTo(buildViewUrl("run", { id })));

/** Without a higher budget the run would stop again at once. */
function openBudgetDialog(run: Run): void {
  const { id, stop_reason } = run;
  const [cause] = (stop_reason ?? "").split("; raise ");
  const { flag, limit: spentLimit = 0, raisedLimit } = suggestBudget(stop_reason ?? "", [run]) ?? {};
  const budget = BUDGET_FIELDS.find((field) => field.flag === flag);
  openDialog({
    title: `Resume run ${id}`,
    note: budget
      ? `${cause}. The new limit is for the whole run, and at most the one in the agent's config.`
      : `${cause} It stops again unless an operator has raised that cap or a new month has begun.`,
    fields: budget
      ? [
          [
            budget.label,
            {
              name: `budgets.${budget.key}`,
              type: "number",
              step: budget.step,
              value: String(raisedLimit),
              required: "required",
            },
          ],
        ]
      : [],
    submitLabel: "Resume",
    async submit(values) {
      if (!budget) return postRunAction(id, "resume");
      const limit = Number(values[`budgets.${budget.key}`]);
      if (limit <= spentLimit) throw new Error(`${budget.label} must be over ${spentLimit}, or the run stops again.`);
      return postRunAction(id, "resume", { budgets: { [budget.key]: limit } });
    },
  });
}

export function renderRunControls({ caller }: ViewContext, run: Run): Child {
  if (!hasRole(caller.access, "run")) return null;
  if (run.state === "running") return renderActionButton("Cancel", () => postRunAction(run.id, "cancel"));
  if (!run.resumable) return null;
  return run.stop_cause === "budget"
    ? renderButton("Resume", () => openBudgetDialog(run))
    : renderActionButton("Resume", () => postRunAction(run.id, "resume"));
}

/** Asks for confirmation, because an audit makes billed calls. */
function openStartDialog({ name, last_finished, parameters: parameterNames = [] }: Agent): void {
  const fields: DialogField[] = [
    ...parameterNames.map(
      (key): DialogField => [`Value of {${key}} in its URL`, { name: `parameters.${key}`, required: "required" }],
    ),
    ["Version label", { name: "version", placeholder: "v1.4.2" }],
    ["Suite", { name: "suite", placeholder: "as configured" }],
    ["Inspections", { name: "tests", placeholder: "B01 B08" }],
  ];
  if (last_finished)
    fields.push(["Use its last audit as the baseline", { name: "baseline", type: "checkbox", value: "latest" }]);
  // A retry after a lost response must not start a second audit.
  const headers = { "idempotency-key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
  openDialog({
    title: `Audit ${name}`,
    note: "Leave Suite and Inspections empty for its configured audit. Either one makes the run a variant.",
    fields,
    footer: renderNote(VARIANT_NOTE),
    submitLabel: "Start",
    async submit(values) {
      const { version, suite, tests, baseline } = values;
      const parameters = parameterNames.map((key) => [key, values[`parameters.${key}`]]);
      const submission = {
        ...{ agent: name, version, suite, baseline, tests: tests?.split(/[\s,]+/).filter(Boolean) },
        parameters: parameters.length > 0 ? Object.fromEntries(parameters) : undefined,
      };
      navigateTo(buildViewUrl("run", { id: (await postJson<Run>("runs", submission, headers)).id }));
    },
  });
}

export function renderStartButton({ caller }: ViewContext, agent: Agent, label: string): Child {
  if (!hasRole(caller.access, "run") || !agent.configured) return null;
  const start = renderButton(label, () => openStartDialog(agent));
  start.ariaLabel = `${label}: ${agent.name}`;
  return start;
}
