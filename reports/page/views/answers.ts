import type { Summary } from "../../../engine/scorecard.ts";
import type { TraceEvidence } from "../../../engine/traces/trace-evidence.ts";
import { buildAnswers } from "../../answers/index.ts";
import type { Answer, Statement } from "../../answers/statement.ts";
import { createElement } from "../dom.ts";

export const renderStatement = ({ text, address }: Statement): HTMLElement =>
  createElement("a", { href: address }, text);

function renderAnswer({ question, headline, tone, statements }: Answer): HTMLElement {
  const items = statements.map((statement) => createElement("li", "", renderStatement(statement)));
  return createElement(
    "div",
    `card answer ${tone}`,
    createElement("h2", "", question),
    createElement("p", "headline", renderStatement(headline)),
    items.length > 0 && createElement("ul", "", items),
  );
}

export const renderAnswers = (summary: Summary, traces?: TraceEvidence): HTMLElement =>
  createElement("div", "answers", buildAnswers(summary, traces).map(renderAnswer));
