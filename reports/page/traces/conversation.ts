import type { CallAnnotation } from "../../../engine/annotations.ts";
import type { EvaluatedConversation } from "../../../engine/traces/trace-run.ts";
import { buildAddress } from "../../address.ts";
import { renderAsync, renderDisclosure, renderNote } from "../components.ts";
import { createElement } from "../dom.ts";
import { renderTimeline } from "../views/transcript.ts";
import type { TraceAddress, TraceContext } from "./context.ts";

const listCallAnnotations = ({ violations, unknowns }: EvaluatedConversation): CallAnnotation[] =>
  [...violations, ...unknowns.map((unknown) => ({ ...unknown, severity: "undecided" as const }))].flatMap(
    ({ call_index, ...details }) => (call_index === null ? [] : { ...details, call_index }),
  );

function renderConversation(conversation: EvaluatedConversation, url: string): HTMLElement {
  const { source, time, user, transcript } = conversation;
  const author = { name: user?.name ?? "User", roles: user?.roles ?? ["role not known"] };
  const turns = renderTimeline(transcript.messages, { calls: listCallAnnotations(conversation) }, author);
  const { system } = transcript;
  const list = createElement(
    "ol",
    { class: "transcript recorded", tabindex: "0", "aria-label": "Transcript" },
    system &&
      createElement(
        "li",
        "",
        renderDisclosure("row", "System prompt", () => createElement("pre", "", system)),
      ),
    turns,
  );
  const details = [source, time, user?.id].filter(Boolean).join(" · ");
  const verdicts = [...conversation.violations, ...conversation.unknowns].flatMap(({ call_index, reason }) =>
    call_index === null ? createElement("p", "annotation", reason) : [],
  );
  return createElement(
    "div",
    "",
    renderNote(details, " · ", createElement("a", { href: url }, "Link")),
    verdicts,
    list,
  );
}

/** Loads a transcript, and scrolls it to the call `callIndex`, or else to the first flagged call. */
export function loadConversation(
  context: TraceContext,
  address: TraceAddress & { conversation: string },
  callIndex?: number,
): HTMLElement {
  if (context.summary.redacted) return renderNote("This report is redacted, so it has no transcripts.");
  const content = context
    .getConversation(address.conversation, address.source)
    .then((conversation) => renderConversation(conversation, buildAddress(address)));
  const container = renderAsync(content);
  const scrollToCall = (element: HTMLElement): void => {
    const call =
      callIndex === undefined
        ? element.querySelector<HTMLElement>(".flagged")
        : element.querySelectorAll<HTMLElement>(".call")[callIndex];
    call?.setAttribute("aria-current", "true");
    const list = element.querySelector("ol");
    if (!call || !list) return;
    list.scrollTop = (call.closest("li")?.offsetTop ?? 0) - Math.max(0, list.clientHeight - call.offsetHeight - 24);
    element.scrollIntoView({ block: "nearest" });
  };
  // `renderAsync` shows the error.
  content.then(scrollToCall, () => {});
  return container;
}
