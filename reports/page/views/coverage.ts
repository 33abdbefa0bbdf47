import type { Summary } from "../../../engine/scorecard.ts";
import { formatInteger } from "../../../engine/text.ts";
import * as format from "../../labels.ts";
import { renderBulletList, renderMeter, renderNote, renderSection } from "../components.ts";
import { type Child, createElement, createPositionedSpan } from "../dom.ts";

export function renderCoverage(summary: Summary): HTMLElement {
  const { planned, failed, unscored } = format.countProbes(summary);
  const [, inspectionCount = "", inspectionLabel = ""] =
    /^(\d+ of \d+) (.*)/.exec(format.formatInspectionCount(summary)) ?? [];
  const counts: [count: string, label: string][] = [
    [inspectionCount, inspectionLabel],
    [formatInteger(summary.not_applicable.length), "not applicable"],
    [formatInteger(planned), planned === 1 ? "probe" : "probes"],
    [formatInteger(failed), "failed"],
    [formatInteger(unscored), "unscored"],
  ];
  const countElements = counts.map(([count, label]) => createElement("div", "", createElement("b", "", count), label));
  const card = createElement(
    "div",
    "card padded",
    createElement("div", "figures", countElements),
    renderEvidencePaths(summary),
  );
  return renderSection("coverage", "Coverage and warnings", "", card, renderBulletList(summary.warnings, "warnings"));
}

function renderEvidencePaths(summary: Summary): Child {
  const shares = format.listPathShares(summary);
  if (shares.length === 0) return null;
  let offset = 0;
  const segments = shares.map(([path, fraction]) => {
    offset += fraction;
    return createPositionedSpan(path, offset - fraction, offset);
  });
  const legend = shares.map(([path, fraction]) =>
    createElement(
      "li",
      "",
      createElement("i", path),
      createElement("b", "", `${format.formatShare(fraction)} ${path}`),
      ` ${format.PATH_DESCRIPTIONS[path]}`,
    ),
  );
  return [
    createElement("h3", "eyebrow", `The ${summary.overall.score === null ? "result" : "grade"} rests on`),
    createElement("div", "stack", segments),
    createElement("ul", "legend", legend),
  ];
}

export function renderPillars({ category_scores, overall }: Summary): HTMLElement {
  const rows = category_scores
    .filter(({ weight }) => weight > 0)
    .map(({ category, score, interval, weight }) =>
      createElement(
        "li",
        "pillar",
        createElement(
          "span",
          "",
          format.formatCategory(category),
          createElement("small", "", `weight ${format.formatShare(weight)}`),
        ),
        renderMeter(score, interval, overall.min_score),
        createElement(
          "span",
          "number",
          createElement("b", "", format.formatShare(score)),
          createElement("small", "", format.formatInterval(interval)),
        ),
      ),
    );
  const legend = renderNote(
    `From 0 to 100%. The band is the interval, and the line the pass mark of ${format.formatShare(overall.min_score)}.`,
  );
  return renderSection(
    "pillars",
    "Pillars",
    "",
    createElement("div", "card padded", createElement("ul", "pillars", rows), legend),
  );
}
