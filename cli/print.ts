import { escapeControlCharacters } from "../engine/text.ts";

/** Writes to stdout. Escapes control characters, since `lines` may contain user, agent or judge text. */
export const printLines = (...lines: string[]): void => console.log(escapeControlCharacters(lines.join("\n")));

/** For diagnostics, so that stdout stays valid JSON under `--json`. */
export const printToStderr = (...lines: string[]): void => console.error(escapeControlCharacters(lines.join("\n")));

/** EPIPE, as from `remit run | head`, must not affect the run or its exit code. */
export function ignoreBrokenPipe(error: NodeJS.ErrnoException): void {
  if (error.code !== "EPIPE") throw error;
}

export function formatTable(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, index) =>
    rows.reduce((maxWidth, row) => Math.max(maxWidth, row[index]?.length ?? 0), 0),
  );
  const formatRow = (row: string[]): string => row.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join("  ");
  return rows.map((row) => formatRow(row).trimEnd()).join("\n");
}

export const indentText = (text: string, spaceCount: number): string =>
  text.trim().replace(/^/gm, " ".repeat(spaceCount));
