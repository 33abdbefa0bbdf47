// Verdicts and standings. Each shows its qualifiers, so that no list has an unqualified "pass".
import { formatParameters } from "../../engine/standing/labels.ts";
import { STANDING_LABELS, type Standing } from "../../engine/standing/standing.ts";
import { renderStatus, renderTag } from "../../reports/page/components.ts";
import { type Child, createElement } from "../../reports/page/dom.ts";
import type { Run } from "../api/schemas.ts";
import { renderRunLink } from "./components.ts";

export const VARIANT_NOTE =
  "A variant is a run with another suite, selection, seed or fixture than the configured audit. It does not set the agent's standing, but a breach or failed gate in it shows there until a later run retests it.";

export const ATTACK_STATUSES = {
  breached: "fail",
  held: "pass",
  inconclusive: "inconclusive",
  incomplete: "incomplete",
};

export const renderQualifiers = (qualifiers: string[]): Child =>
  qualifiers.length > 0 && createElement("small", "under", qualifiers.join(", "));

function renderRunState({ state, verdict, attack_verdict, paused }: Run): HTMLElement {
  if (attack_verdict && attack_verdict !== "incomplete")
    return renderStatus(ATTACK_STATUSES[attack_verdict], attack_verdict);
  if (state === "finished" && verdict) return renderStatus(verdict);
  if (state === "running" || state === "stopping")
    return createElement("span", "status live", paused ? "paused" : state);
  return createElement("span", "status plain", state);
}

/** A finished run's verdict, or else its state. */
export const renderRunStatus = (run: Run): HTMLElement =>
  createElement("span", "", renderRunState(run), renderQualifiers(run.qualifiers));

/** What tells a run from the agent's configured audit. */
export function renderRunTags({ kind, version, parameters, is_variant }: Run): HTMLElement {
  const tags = [
    kind === "attack" && "attack",
    is_variant && "variant",
    formatParameters(parameters),
    version && `version ${version}`,
  ];
  return createElement(
    "span",
    "run-tags",
    tags.map((tag) => tag && renderTag(tag)),
  );
}

export const renderStandingStatus = ({ status }: Standing): HTMLElement =>
  renderStatus(status, STANDING_LABELS[status]);

/** Each reason links to the run that has its evidence. */
export const renderStandingReasons = ({ reasons }: Standing): Child =>
  reasons.length > 0 &&
  createElement(
    "ul",
    "standing-reasons",
    reasons.map(({ description, run_id }) =>
      createElement("li", "", run_id ? renderRunLink(run_id, description) : description),
    ),
  );
