import { truncateText } from "../../engine/text.ts";
import type { EmbeddedRun } from "../embedded.ts";
import { getAgentTitle } from "../labels.ts";
import { createEmbeddedSource, readDataBlock } from "./embedded-source.ts";
import { renderReport } from "./report.ts";

const { summary, traces, redacted, manifest_digest }: EmbeddedRun = JSON.parse(readDataBlock("run-data"));
document.title = `${truncateText(getAgentTitle(summary), 80)}: ${summary.overall.verdict} · Remit audit`;
document.body.prepend(
  renderReport({ summary, traces, source: createEmbeddedSource(), redacted, manifestDigest: manifest_digest }),
);
