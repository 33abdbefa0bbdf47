import { formatCount, formatInteger } from "../../../engine/text.ts";
import type { ConversationEntry } from "../../traces/conversation-entry.ts";
import { renderAsync, renderButton, renderDisclosure, renderSection, renderStatus } from "../components.ts";
import { appendChildren, type Child, createElement, replaceChildren } from "../dom.ts";
import { publishAddressOnOpen } from "../navigation.ts";
import type { TraceContext } from "./context.ts";
import { loadConversation } from "./conversation.ts";

function renderEntry(context: TraceContext, { id, source, time, outcome, rules }: ConversationEntry): HTMLElement {
  const heading = [
    renderStatus(outcome),
    createElement("code", "grow", id),
    createElement("small", "", [rules.join(", "), time?.slice(0, 10)].filter(Boolean).join(" · ")),
  ];
  const address = { conversation: id, source };
  return publishAddressOnOpen(
    renderDisclosure("row", heading, () => loadConversation(context, address)),
    address,
  );
}

export function renderConversationList(context: TraceContext): HTMLElement | null {
  const { conversations, redacted, run_id } = context.summary;
  const storedCount = conversations.total - conversations.pass;
  if (redacted || storedCount === 0) return null;
  const [rows, footer] = [createElement("div", "rows"), createElement("div", "more")];
  async function loadPage(cursor: string | null): Promise<Child> {
    const { items, next_cursor } = await context.listConversations(cursor);
    appendChildren(
      rows,
      items.map((entry) => renderEntry(context, entry)),
    );
    if (rows.childElementCount >= storedCount) return null;
    const shown = `${formatInteger(rows.childElementCount)} of ${formatInteger(storedCount)} shown`;
    if (!next_cursor) return `${shown}. \`remit show ${run_id} CONVERSATION\` prints any other.`;
    return [renderButton("Show more", () => showPage(next_cursor)), ` ${shown}`];
  }
  const showPage = (cursor: string | null): void => void replaceChildren(footer, renderAsync(loadPage(cursor)));
  showPage(null);
  const description = `The ${formatCount(storedCount, "conversation")} that did not pass, in input order.`;
  return renderSection("conversations", "Conversations", description, rows, footer);
}
