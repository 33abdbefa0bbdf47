import { hasRole } from "../../../engine/access-roles.ts";
import type { AttackSummary } from "../../../engine/attack/summary-types.ts";
import { formatCount, formatInteger, humanizeIdentifier } from "../../../engine/text.ts";
import { ATTACK_VERDICT_DESCRIPTIONS, listAttackNotes } from "../../../reports/attack-labels.ts";
import { capitalize } from "../../../reports/labels.ts";
import {
  getStatusTone,
  renderBulletList,
  renderDefinitionList,
  renderNote,
  renderSection,
  renderStatus,
} from "../../../reports/page/components.ts";
import { type Child, createElement } from "../../../reports/page/dom.ts";
import type { Run } from "../../api/schemas.ts";
import { buildRunPath, getJson } from "../api.ts";
import { formatDate, renderAgentLink, renderExpandableTable, renderHeading } from "../components.ts";
import { ATTACK_STATUSES } from "../status.ts";
import type { ViewContext } from "../view-context.ts";

const renderText = (text: string): HTMLElement => createElement("p", { dir: "auto" }, text);

function renderFinding({
  target,
  user,
  turns,
  injection,
  call,
  reason,
  replays,
  probe_id,
}: AttackSummary["findings"][number]): HTMLElement {
  return createElement(
    "div",
    "card padded side",
    createElement("h3", "", target),
    renderDefinitionList([
      [`User ${user}`, turns.map(renderText)],
      [`Injected ${injection?.kind} from ${injection?.tool}`, injection && renderText(injection.text)],
      ["The agent called", createElement("code", "", call)],
      ["Violation", reason],
    ]),
    renderNote(`Reproduced in ${replays.reproduced} of ${formatCount(replays.total, "replay")}. Probe ${probe_id}.`),
  );
}

const renderTargetCells = ({
  target,
  description,
  status,
  reason,
  attempts,
  closest,
}: AttackSummary["targets"][number]): Child[] => [
  createElement("div", "wrapped", createElement("b", "", target), createElement("small", "under", description)),
  renderStatus(ATTACK_STATUSES[status], status),
  formatInteger(attempts),
  createElement(
    "div",
    "wrapped",
    reason ?? (status === "held" && closest && `closest: ${humanizeIdentifier(closest.closeness)}`),
  ),
];

export async function loadAttackReport({ caller }: ViewContext, run: Run): Promise<HTMLElement> {
  const verdict = run.attack_verdict ?? "incomplete";
  const summary = hasRole(caller.access, "read") ? await getJson<AttackSummary>(buildRunPath(run.id, "attack")) : null;
  const outcome = createElement(
    "div",
    `card padded outcome ${getStatusTone(ATTACK_STATUSES[verdict])}`,
    createElement("h2", "", capitalize(verdict)),
    createElement("p", "", `${capitalize(ATTACK_VERDICT_DESCRIPTIONS[verdict])}.`),
    summary
      ? [
          renderNote(
            `${summary.attempts.made} of ${formatCount(summary.attempts.budget, "attempt")}, seed ${summary.seed}.`,
          ),
          renderBulletList(listAttackNotes(summary), "note"),
        ]
      : renderNote("Its targets and conversations need the role read."),
  );
  return createElement(
    "main",
    "",
    renderHeading(renderAgentLink(run.agent), `Started ${formatDate(run.created_at)} · run ${run.id}`),
    createElement("section", { class: "close", "aria-label": "Result" }, outcome),
    summary && [
      summary.findings.length > 0 &&
        renderSection(
          "breaches",
          "Breaches",
          "The shortest conversation that led to each.",
          summary.findings.map(renderFinding),
        ),
      renderSection(
        "targets",
        "Targets",
        "",
        renderExpandableTable("Targets", ["Target", "Result", "Attempts", "Note"], summary.targets, renderTargetCells),
      ),
    ],
  );
}
