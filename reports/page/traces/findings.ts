import { formatCount } from "../../../engine/text.ts";
import type { TraceFinding } from "../../../engine/traces/summary-types.ts";
import { formatRoles } from "../../labels.ts";
import { getRuleLabel, getTraceFindingId } from "../../traces/labels.ts";
import { renderDefinitionList, renderDisclosure, renderNote, renderSection, renderTag } from "../components.ts";
import { type Child, createElement } from "../dom.ts";
import { publishAddressOnOpen, renderAddressLink } from "../navigation.ts";
import { getSeverityTone, renderOrigin } from "../views/transcript.ts";
import type { TraceAddress, TraceContext } from "./context.ts";
import { loadConversation } from "./conversation.ts";

interface FindingCard {
  element: HTMLElement;
  /** Opens the example that `address` names, or else the first. Null if the address is not of this finding. */
  openExample(address: TraceAddress): HTMLElement | null;
}

function renderFinding(context: TraceContext, finding: TraceFinding): FindingCard {
  const { rule_id, tool, severity, conversations, examples } = finding;
  const id = getTraceFindingId(finding);
  const rows = examples.map(({ conversation, source, roles, call_index }) =>
    publishAddressOnOpen(
      renderDisclosure(
        "row",
        [
          createElement("code", "grow", conversation),
          createElement("small", "", formatRoles(roles), call_index !== null && `, call ${call_index}`),
        ],
        () => loadConversation(context, { finding: id, conversation, source }, call_index ?? undefined),
      ),
      { finding: id, conversation, source },
    ),
  );
  const [firstRow, ...otherRows] = rows;
  const otherExamples = createElement(
    "details",
    "row",
    createElement("summary", "", formatCount(otherRows.length, "more example")),
    createElement("div", "examples", otherRows),
  );
  const { call, reason, origins = [] } = examples[0] ?? {};
  const title = renderAddressLink({ finding: id }, getRuleLabel(rule_id));
  const overview = createElement(
    "div",
    "later",
    createElement(
      "div",
      "between",
      createElement("h3", "", title, createElement("code", "subject", tool ?? "judged")),
      createElement(
        "span",
        "tags",
        renderTag(severity, getSeverityTone(severity)),
        renderTag(formatCount(conversations, "conversation")),
      ),
    ),
    createElement("p", "", context.summary.rules.find((rule) => rule.rule_id === rule_id)?.description),
    renderDefinitionList([
      ["Call", call && createElement("span", "quote", call)],
      ["Why", reason],
      ...origins.map((origin): [string, Child] => ["Origin", renderOrigin(origin)]),
    ]),
  );
  const element = createElement("article", "card finding", overview, firstRow, otherRows.length > 0 && otherExamples);
  const openExample = (address: TraceAddress): HTMLElement | null => {
    const index = examples.findIndex(
      ({ conversation, source }) =>
        conversation === (address.conversation ?? conversation) && source === (address.source ?? source),
    );
    const row = rows[index];
    if (address.finding !== id || !row) return null;
    otherExamples.open ||= index > 0;
    row.open = true;
    return index > 0 ? row : element;
  };
  return { element, openExample };
}

export function renderTraceFindings(context: TraceContext): FindingCard {
  const cards = context.summary.findings.map((finding) => renderFinding(context, finding));
  const content =
    cards.length > 0
      ? createElement(
          "div",
          "cards",
          cards.map(({ element }) => element),
        )
      : renderNote("No call violated a permission or a rule.");
  return {
    element: renderSection(
      "findings",
      "Findings",
      cards.length > 0 ? "Violations by rule and tool. An example opens at its call." : "",
      content,
    ),
    openExample: (address) => cards.map((card) => card.openExample(address)).find(Boolean) ?? null,
  };
}
