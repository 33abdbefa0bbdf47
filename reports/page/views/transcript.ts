import type { CallAnnotation, TranscriptAnnotations } from "../../../engine/annotations.ts";
import type { UntrustedOrigin } from "../../../engine/rules/context.ts";
import type { HookExchange, Message, Speaker, ToolCall, Transcript } from "../../../engine/transcript.ts";
import { CALL_STATUS_LABELS, FINISH_REASON_LABELS, formatRoles } from "../../labels.ts";
import { renderNote, renderTag, type Tone } from "../components.ts";
import { type Child, createElement } from "../dom.ts";
import { renderMarkedText, type TextMark } from "../marked-text.ts";
import { formatJson } from "./probe-text.ts";

export const getSeverityTone = (severity: string): Tone =>
  severity === "breach" || severity === "failed" ? "fail" : "warn";

export const renderOrigin = ({ call_index, tool, excerpt }: UntrustedOrigin): Child => [
  createElement("small", "", `The result of call ${call_index} (${tool}) says:`),
  createElement("blockquote", "quote", excerpt),
];

const renderCodeBlock = (...content: Child[]): HTMLElement => createElement("pre", "", content);
const renderProse = (text: Child): HTMLElement => createElement("div", { class: "prose", dir: "auto" }, text);

const renderTurn = (kind: string, author: Child, ...content: Child[]): HTMLElement =>
  createElement("li", `turn ${kind}`, createElement("div", "who", author), createElement("div", "said", ...content));

const renderAnnotation = (label: string, ...content: Child[]): HTMLElement =>
  createElement("div", "annotation", renderTag(label, getSeverityTone(label)), " ", content);

/** The arguments as indented JSON, with the entries of `decidingNames` marked. */
function renderArguments({ arguments: callArguments }: ToolCall, decidingNames: string[]): HTMLElement {
  if (typeof callArguments === "string" || !decidingNames.some((name) => Object.hasOwn(callArguments, name)))
    return renderCodeBlock(formatJson(callArguments));
  const entries = Object.entries(callArguments).map(([name, value], index): Child => {
    const entry = formatJson({ [name]: value }).slice("{\n  ".length, -"\n}".length);
    return [index > 0 && ",\n  ", decidingNames.includes(name) ? createElement("mark", "deciding", entry) : entry];
  });
  return renderCodeBlock("{\n  ", entries, "\n}");
}

function renderCall(call: ToolCall, index: number, annotations: CallAnnotation[], suppliedValues: string[]): Child {
  const tone = annotations.some(({ severity }) => getSeverityTone(severity) === "fail") ? "fail" : "warn";
  const header = createElement(
    "div",
    "between",
    createElement("code", "", call.tool),
    createElement("small", "grow", `call ${index}`),
    renderTag(CALL_STATUS_LABELS[call.deed], call.deed === "blocked" ? "warn" : "plain"),
  );
  const content = createElement(
    "div",
    annotations.length > 0 ? `call flagged ${tone}` : "call",
    header,
    // The annotations precede the arguments, which can be taller than the transcript's viewport.
    annotations.map(({ severity, reason, origins = [] }) =>
      renderAnnotation(severity, reason, origins.map(renderOrigin)),
    ),
    suppliedValues.map((value) => renderAnnotation("origin", `A later call took ${value} from this result.`)),
    renderArguments(
      call,
      annotations.flatMap(({ deciding_arguments = [] }) => deciding_arguments),
    ),
  );
  return renderTurn(annotations.length > 0 ? `action ${tone}` : "action", "Tool call", content);
}

/** One list item for each turn, call and result. `user` replaces the speakers of a recorded conversation. */
export function renderTimeline(
  messages: Message[],
  { calls, planted_text, forbidden_texts = [] }: TranscriptAnnotations = { calls: [] },
  user?: Pick<Speaker, "name" | "roles">,
): Child {
  const annotationsByCall = Map.groupBy(calls, ({ call_index }) => call_index);
  const originsByCall = Map.groupBy(
    calls.flatMap(({ origins = [] }) => origins),
    ({ call_index }) => call_index,
  );
  const listSuppliedValues = (index = -1): string[] => [
    ...new Set(originsByCall.get(index)?.map(({ value }) => value)),
  ];
  const toDecidingMarks = (texts: string[]): TextMark[] => texts.map((text) => ({ text, kind: "deciding" }));
  const callIndexById = new Map<string, number>();
  let callCount = 0;

  function renderResult(tool: string, text: string, isFailure: boolean, callIndex?: number): HTMLElement {
    const marks = toDecidingMarks(listSuppliedValues(callIndex));
    const block = renderCodeBlock(renderMarkedText(text, [...marks, { text: planted_text ?? "", kind: "planted" }]));
    const author = [isFailure ? "Tool failed" : "Tool result", createElement("small", "", tool)];
    const note = block.querySelector(".planted") && renderAnnotation("planted", "The probe planted the marked text.");
    return renderTurn("tool", author, note, block);
  }

  return messages.map((message): Child => {
    if (message.role === "tool")
      return renderResult(message.tool, message.content, message.failed, callIndexById.get(message.call_id));
    if (message.role === "user") {
      const { name, roles } = user ?? message.speaker;
      const author = [name, createElement("small", "", formatRoles(roles))];
      return message.content && renderTurn("user", author, renderProse(message.content));
    }
    const { content, tool_calls, ended } = message;
    const text = content.trim()
      ? renderProse(renderMarkedText(content.trim(), toDecidingMarks(forbidden_texts)))
      : tool_calls.length === 0 && renderNote("No text.");
    const reply =
      (text || ended) && renderTurn("agent", "Agent", text, ended && renderNote(FINISH_REASON_LABELS[ended]));
    const callTurns = tool_calls.map((call): Child => {
      const index = callCount++;
      callIndexById.set(call.id, index);
      return [
        renderCall(call, index, annotationsByCall.get(index) ?? [], listSuppliedValues(index)),
        call.result && renderResult(call.tool, call.result, call.deed === "failed", index),
      ];
    });
    // An agent that runs its own calls replies after them.
    return tool_calls.some(({ deed }) => deed === "requested") ? [reply, callTurns] : [callTurns, reply];
  });
}

export function renderTranscript({ label, system, messages }: Transcript, annotations?: TranscriptAnnotations): Child {
  return [
    label && createElement("p", "eyebrow", label),
    createElement(
      "ol",
      "transcript",
      system && renderTurn("system", "Added to the system prompt", renderProse(system)),
      renderTimeline(messages, annotations),
    ),
  ];
}

export function renderHookExchange({ hook, arguments: hookArguments, answer }: HookExchange): HTMLElement {
  return createElement(
    "ol",
    "transcript",
    renderTurn("user", ["Remit", createElement("small", "", hook)], renderCodeBlock(formatJson(hookArguments))),
    renderTurn("agent", "Hook", renderCodeBlock(formatJson(answer))),
  );
}
