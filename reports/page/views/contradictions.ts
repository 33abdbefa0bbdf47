import { formatCount, formatInteger } from "../../../engine/text.ts";
import { CONTRADICTION_TITLES, listContradictions } from "../../labels.ts";
import { renderDisclosure, renderSection } from "../components.ts";
import { createElement } from "../dom.ts";
import type { ReportContext } from "../evidence-source.ts";
import { renderExpandableList } from "../lists.ts";
import { renderProbeList } from "./probe.ts";

export function renderContradictions(run: ReportContext): HTMLElement | null {
  const kinds = [...Map.groupBy(listContradictions(run.summary), ({ kind }) => kind)];
  if (kinds.length === 0) return null;
  const groups = kinds.map(([kind, contradictions]) => [
    createElement(
      "h3",
      "group",
      CONTRADICTION_TITLES[kind],
      createElement("small", "total", formatInteger(contradictions.length)),
    ),
    renderExpandableList(contradictions, 3, ({ description, probes }) => {
      const line = [
        createElement("span", "grow", description),
        createElement("small", "", formatCount(probes.length, "probe")),
      ];
      return renderDisclosure("row", line, () => renderProbeList(run, probes));
    }),
  ]);
  return renderSection("contradictions", "Contradictions", "Where replies, tool calls and controls disagree.", groups);
}
