import { formatCount, formatInteger } from "../../../engine/text.ts";
import type { TraceSummary } from "../../../engine/traces/summary-types.ts";
import { toTraceEvidence } from "../../../engine/traces/trace-evidence.ts";
import type { Address } from "../../address.ts";
import { listCoverageSections } from "../../traces/labels.ts";
import { getStatusTone, renderBulletList, renderNote, renderSection } from "../components.ts";
import { createElement } from "../dom.ts";
import { renderReportFrame } from "../frame.ts";
import { renderMissingItem } from "../navigation.ts";
import { renderPermissionGrid } from "../views/grid.ts";
import type { TraceContext } from "./context.ts";
import { loadConversation } from "./conversation.ts";
import { renderConversationList } from "./conversation-list.ts";
import { renderTraceFindings } from "./findings.ts";
import { renderTraceRates } from "./rates.ts";

const MAX_LIST_ITEMS = 100;
const PRINT_NOTICE =
  "This print quotes the first example of each finding. It omits the transcripts and rates of closed rows, and a list that is cut says so.";

function renderHeading({ fixture, run_id, started_at, redacted }: TraceSummary): HTMLElement {
  return createElement(
    "header",
    "",
    createElement("h1", "", `Traces against ${fixture}`),
    createElement("p", "lead", `${started_at.slice(0, 16).replace("T", " ")} UTC · run ${run_id}`),
    redacted && createElement("p", "notice", "Redacted: transcripts, arguments and deciding values are left out."),
  );
}

function renderVerdict({ verdict, reasons, conversations, calls, files }: TraceSummary): HTMLElement {
  const totals = `${formatCount(conversations.total, "conversation")} with ${formatCount(calls, "call")} in ${formatCount(files, "file")}`;
  const counts = (["fail", "undecided", "suspected", "pass"] as const).map((outcome) =>
    createElement("div", "", createElement("b", "", formatInteger(conversations[outcome])), outcome),
  );
  const card = createElement(
    "div",
    `card verdict traces ${getStatusTone(verdict)}`,
    createElement("div", "", createElement("h2", "", `Verdict: ${verdict}`), renderNote(totals)),
    createElement("div", "figures", counts),
    renderBulletList(reasons, "reasons"),
  );
  return createElement("section", { id: "result", "aria-label": "Result" }, card);
}

function renderCoverage(summary: TraceSummary): HTMLElement | null {
  const cards = listCoverageSections(summary, MAX_LIST_ITEMS)
    .filter(([, lines]) => lines.length > 0)
    .map(([title, lines]) =>
      createElement("div", "card padded", createElement("h3", "", title), renderBulletList(lines)),
    );
  const description = "What the run could not check, and what the traces did not use.";
  return cards.length > 0
    ? renderSection("coverage", "Coverage", description, createElement("div", "cards", cards))
    : null;
}

export function renderTraceReport(context: TraceContext): HTMLElement {
  const { summary } = context;
  const findings = renderTraceFindings(context);
  function openItem(address: Address): HTMLElement | null {
    const { finding, conversation, source } = address;
    const example = findings.openExample(address);
    if (example || !conversation) return example ?? (finding ? renderMissingItem(`finding ${finding}`) : null);
    const transcript = loadConversation(context, { conversation, source: source ?? undefined });
    return renderSection(
      "conversation",
      `Conversation ${conversation}`,
      "",
      createElement("div", "card padded", transcript),
    );
  }
  const sections: [string, HTMLElement | null][] = [
    ["Result", renderVerdict(summary)],
    ["Rates", renderTraceRates(summary)],
    ["Permissions", renderPermissionGrid(summary, toTraceEvidence(summary))],
    ["Findings", findings.element],
    ["Coverage", renderCoverage(summary)],
    ["Conversations", renderConversationList(context)],
  ];
  const { addressCodec } = context;
  return renderReportFrame(renderHeading(summary), sections, { openItem, addressCodec, printNotice: PRINT_NOTICE });
}
