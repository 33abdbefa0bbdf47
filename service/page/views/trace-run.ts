import type { TraceSummary } from "../../../engine/traces/summary-types.ts";
import { createElement } from "../../../reports/page/dom.ts";
import { renderTraceReport } from "../../../reports/page/traces/report.ts";
import type { Run } from "../../api/schemas.ts";
import { buildRunPath, getJson } from "../api.ts";
import { createRunAddressCodec } from "../run-address.ts";
import type { ViewContext } from "../view-context.ts";
import { renderRunControls } from "./controls.ts";
import { renderDownloads } from "./downloads.ts";

const FILES = [
  "report.html",
  "traces.json",
  "traces.md",
  "conversations.jsonl",
  "manifest.json",
  "junit.xml",
  "findings.sarif",
];

export async function loadTraceReport(viewContext: ViewContext, run: Run): Promise<HTMLElement> {
  const buildPath = (...rest: string[]): string => buildRunPath(run.id, "traces", ...rest);
  const element = renderTraceReport({
    summary: await getJson<TraceSummary>(buildPath("summary")),
    listConversations: (cursor) => getJson(buildPath("conversations"), { cursor }),
    getConversation: (id, source) => getJson(buildPath("conversations", id), { source }),
    addressCodec: createRunAddressCodec(run.id),
  });
  const toolbar = createElement(
    "div",
    "actions toolbar",
    renderRunControls(viewContext, run),
    createElement("span", "grow"),
    renderDownloads(run, FILES, ["traces", "reports"]),
  );
  element.dataset.run = run.id;
  element.querySelector("main > header")?.after(toolbar);
  return element;
}
