import type { Address } from "../../address.ts";
import { indexInspectionResults } from "../../labels.ts";
import { renderAsync, renderSection } from "../components.ts";
import { createElement } from "../dom.ts";
import type { ReportContext } from "../evidence-source.ts";
import { renderMissingItem } from "../navigation.ts";
import { renderFinding } from "./findings.ts";
import { renderProbeRow } from "./probe.ts";

const findVisible = (selector: string): HTMLElement | undefined =>
  [...document.querySelectorAll<HTMLElement>(selector)].find((element) => element.checkVisibility());

function openProbe(run: ReportContext, id: string): HTMLElement {
  const openRow = findVisible(`[open][data-probe="${CSS.escape(id)}"]`);
  if (openRow) return openRow;
  const row = run.source.getProbeEvidence(id).then((evidence) => renderProbeRow(run, evidence, true));
  return renderSection("probe", "Probe", "", createElement("div", "card", renderAsync(row)));
}

function openFinding(run: ReportContext, id: string): HTMLElement {
  const finding = run.summary.findings.find((item) => item.id === id);
  const test = finding && indexInspectionResults(run.summary).get(finding.test_id);
  if (!finding || !test) return renderMissingItem(`finding ${id}`);
  const card = findVisible(`[data-finding="${CSS.escape(id)}"]`) ?? renderFinding(run, finding, test);
  card.querySelector(":scope > details")?.toggleAttribute("open", true);
  return card.isConnected ? card : renderSection("finding", "Finding", "", card);
}

export function openLinkedItem(run: ReportContext, { probe, finding }: Address): HTMLElement | null {
  if (probe) return openProbe(run, probe);
  return finding ? openFinding(run, finding) : null;
}
