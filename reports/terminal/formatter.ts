import { styleText } from "node:util";
import { escapeControlCharacters, truncateText } from "../../engine/text.ts";

export interface TerminalOptions {
  color: boolean;
  /** Columns. */
  width: number;
}

export type Tone = "plain" | "bold" | "dim" | "red" | "green" | "yellow";
export type Cell = string | [text: string, tone: Tone];

const MIN_WIDTH = 40;
const MAX_WIDTH = 120;

export function getStatusTone(status: string): Tone {
  if (status === "pass") return "green";
  if (status === "fail") return "red";
  return status.startsWith("not_") ? "dim" : "yellow";
}

/** Every function makes its text printable, so the only escape codes in a report are these colours. */
export interface TerminalFormatter {
  width: number;
  /** One line, cut to the width. */
  formatLine(text: string, tone?: Tone): string;
  /** Wrapped text that hangs under `lead`. It keeps its own line ends. */
  formatParagraph(prefix: string, text: string, tone?: Tone): string[];
  /** Aligned columns. The last one is cut to the width. */
  formatColumns(rows: Cell[][]): string[];
  formatSection(title: string, lines: string[]): string[];
}

export function createTerminalFormatter(options: TerminalOptions): TerminalFormatter {
  const width = Math.min(Math.max(options.width || 80, MIN_WIDTH), MAX_WIDTH);
  const applyTone = (text: string, tone: Tone = "plain"): string =>
    options.color && tone !== "plain" && text ? styleText(tone, text, { validateStream: false }) : text;
  const formatLine = (text: string, tone?: Tone): string => applyTone(truncateText(text, width), tone);
  return {
    width,
    formatLine,
    formatParagraph(prefix, text, tone) {
      const lines = escapeControlCharacters(text.trim())
        .split("\n")
        .flatMap((paragraph) => wrapText(paragraph, Math.max(width - prefix.length, 20)));
      return lines.map((item, index) =>
        ((index === 0 ? applyTone(prefix, "dim") : " ".repeat(prefix.length)) + applyTone(item, tone)).trimEnd(),
      );
    },
    formatColumns(rows) {
      const cells = rows.map((row) =>
        row.map((cell): [string, Tone] =>
          typeof cell === "string" ? [truncateText(cell, width), "plain"] : [truncateText(cell[0], width), cell[1]],
        ),
      );
      const widths = (cells[0] ?? []).map((_, index) =>
        cells.reduce((max, row) => Math.max(max, row[index]?.[0].length ?? 0), 0),
      );
      const availableWidth = Math.max(
        widths.slice(0, -1).reduce((remainingWidth, columnWidth) => remainingWidth - columnWidth - 2, width - 2),
        12,
      );
      return cells.map((row) => {
        const formattedCells = row.map(([text, tone], index) => {
          if (index === row.length - 1) return applyTone(truncateText(text, availableWidth), tone);
          return applyTone(text, tone) + " ".repeat((widths[index] ?? 0) - text.length);
        });
        return `  ${formattedCells.join("  ")}`.trimEnd();
      });
    },
    formatSection: (title, lines) => (lines.length > 0 ? ["", formatLine(title, "bold"), ...lines] : []),
  };
}

function wrapText(paragraph: string, width: number): string[] {
  const segments = paragraph.match(new RegExp(`.{1,${width}}(?: +|$)|.{${width}}`, "gsu")) ?? [""];
  return segments.map((segment) => segment.trimEnd());
}
