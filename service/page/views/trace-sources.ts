import { renderSection, renderStatus } from "../../../reports/page/components.ts";
import { type Child, createElement } from "../../../reports/page/dom.ts";
import type { TraceSource } from "../../api/schemas.ts";
import { formatProbeProgress, renderExpandableTable, renderRunLink, renderTimestamp } from "../components.ts";
import { renderRunStatus } from "../status.ts";

const COLUMNS = ["Source", "Result", "Audited", "Last run"];

function renderCells({ name, last_run: lastRun, last_result: result, missed_schedule }: TraceSource): Child[] {
  const isStale = missed_schedule !== null && result?.verdict === "pass";
  return [
    createElement("b", "", name),
    [
      result
        ? renderRunLink(result.id, renderStatus(isStale ? "stale" : (result.verdict ?? "")))
        : renderStatus("not_audited", "not audited"),
      missed_schedule && createElement("ul", "standing-reasons", createElement("li", "", missed_schedule)),
    ],
    result && formatProbeProgress(result),
    lastRun && [
      renderRunLink(lastRun.id, renderTimestamp(lastRun.created_at)),
      lastRun.id !== result?.id && createElement("div", "", renderRunStatus(lastRun)),
    ],
  ];
}

export const renderTraceSources = (sources: TraceSource[]): Child =>
  sources.length > 0 &&
  renderSection(
    "trace-sources",
    "Trace sources",
    "The latest audit of each source's recorded conversations.",
    renderExpandableTable("Trace sources", COLUMNS, sources, renderCells),
  );
