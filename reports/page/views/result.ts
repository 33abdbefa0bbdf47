import type { Summary } from "../../../engine/scorecard.ts";
import type { TraceEvidence } from "../../../engine/traces/trace-evidence.ts";
import { getEvidenceAddress } from "../../address.ts";
import { formatVerdictQualifiers, listGradeNotes } from "../../exercise.ts";
import { capitalize, formatInterval, formatScore, formatShare, summarizeGates } from "../../labels.ts";
import { getStatusTone, renderNote, renderStatus } from "../components.ts";
import { createElement } from "../dom.ts";
import { renderAnswers, renderStatement } from "./answers.ts";

/** Gates precede the grade, because a failed gate overrides it. */
export function renderResult(summary: Summary, traces?: TraceEvidence): HTMLElement {
  return createElement(
    "section",
    { id: "result", "aria-label": "Result" },
    renderAnswers(summary, traces),
    renderGates(summary),
    renderGrade(summary),
  );
}

function renderGates(summary: Summary): HTMLElement {
  const gates = summarizeGates(summary).map((gate) =>
    createElement(
      "li",
      "card gate",
      createElement(
        "div",
        "between",
        createElement("span", "eyebrow", `Gate ${gate.id}`),
        renderStatus(gate.status, gate.label),
      ),
      createElement("h2", "", renderStatement({ text: gate.name, address: gate.address })),
      renderNote(capitalize(gate.detail)),
    ),
  );
  return createElement("ul", { class: "gates", "aria-label": "Gates" }, gates);
}

function renderGrade(summary: Summary): HTMLElement {
  const { verdict, grade, score, score_range: range, reasons } = summary.overall;
  const withoutOverrules = summary.review.without_overrules;
  return createElement(
    "div",
    { id: "verdict", class: `card verdict ${getStatusTone(verdict)}` },
    createElement(
      "div",
      "grade",
      createElement("span", "eyebrow", "Grade"),
      createElement("b", "", score === null ? "–" : grade),
    ),
    createElement(
      "div",
      "",
      createElement("h2", "", `Verdict: ${verdict}${formatVerdictQualifiers(summary)}`),
      createElement("p", "", capitalize(formatScore(summary))),
      range &&
        range.upper > range.lower &&
        renderNote(`Unscored probes put it between ${formatInterval(range).replace("to", "and")}.`),
      withoutOverrules &&
        renderNote(
          `Without review: ${formatShare(withoutOverrules.score)}, grade ${withoutOverrules.grade}, verdict ${withoutOverrules.verdict}.`,
        ),
    ),
    renderReasons([...reasons, ...listGradeNotes(summary)], summary),
  );
}

/** Links each line to the probes of the one inspection that it names, else to the list of inspections. */
function renderReasons(lines: string[], { test_results }: Summary): HTMLElement | false {
  const items = lines.map((text) => {
    const words = new Set(text.split(/[^\w-]+/));
    const [test, ...otherTests] = test_results.filter(({ test_id }) => words.has(test_id));
    const address = test && otherTests.length === 0 ? getEvidenceAddress({ inspection: test.test_id }) : "#inspections";
    return createElement("li", "", renderStatement({ text, address }));
  });
  return items.length > 0 && createElement("ul", "reasons", items);
}
