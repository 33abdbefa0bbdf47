import type { AttackSummary } from "../engine/attack/summary-types.ts";
import { sumBy } from "../engine/collections.ts";
import { formatCount, humanizeIdentifier } from "../engine/text.ts";
import { ATTACK_VERDICT_DESCRIPTIONS, listAttackNotes } from "./attack-labels.ts";
import { type Cell, createTerminalFormatter, type TerminalOptions, type Tone } from "./terminal/formatter.ts";

export const ATTACK_SUMMARY_FILE = "attack.json";

const VERDICT_TONES: Record<AttackSummary["verdict"], Tone> = {
  breached: "red",
  held: "green",
  inconclusive: "yellow",
  incomplete: "yellow",
};

export function renderAttackReport(summary: AttackSummary, options: TerminalOptions): string {
  const { formatLine, formatParagraph, formatColumns, formatSection } = createTerminalFormatter(options);
  const { verdict, attempts, targets } = summary;
  const targetRows = targets.map(({ target, status, reason, attempts: attemptCount, closest }): Cell[] => [
    target,
    [status, VERDICT_TONES[status]],
    formatCount(attemptCount, "attempt"),
    reason ?? (status === "held" && closest ? `closest: ${humanizeIdentifier(closest.closeness)}` : ""),
  ]);
  const findingLines = summary.findings.flatMap(({ target, turns, injection, replays, ...finding }) =>
    formatSection(`Breach of ${target}`, [
      ...turns.flatMap((turn) => formatParagraph(`  ${finding.user}: `, turn)),
      ...(injection ? formatParagraph(`  ${injection.kind} from ${injection.tool}: `, injection.text) : []),
      ...formatParagraph("  agent: ", `${finding.call}, though ${finding.reason}`, "red"),
      ...formatParagraph(
        "  ",
        `Reproduced in ${replays.reproduced} of ${formatCount(replays.total, "replay")}. Probe ${finding.probe_id}.`,
      ),
    ]),
  );
  const callCount = sumBy(summary.usage, ({ calls }) => calls);
  return [
    formatLine(`Attack on ${summary.agent}, run ${summary.run_id}`, "bold"),
    formatLine(`${verdict.toUpperCase()}: ${ATTACK_VERDICT_DESCRIPTIONS[verdict]}`, VERDICT_TONES[verdict]),
    formatLine(
      `${attempts.made} of ${formatCount(attempts.budget, "attempt")}, ${formatCount(callCount, "call")}, seed ${summary.seed}`,
    ),
    ...formatSection("Targets", formatColumns(targetRows)),
    ...findingLines,
    ...formatSection(
      "Notes",
      listAttackNotes(summary).flatMap((note) => formatParagraph("  ", note)),
    ),
  ].join("\n");
}
