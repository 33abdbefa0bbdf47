import { truncateText } from "../engine/text.ts";

const collapseWhitespace = (text: string): string => truncateText(text, Number.POSITIVE_INFINITY);

/** Matches inline markup characters, emphasis underscores, GitHub autolinks and list markers. */
const MARKUP = /[\\`*[\]<>&|~#$@]|(?<![a-z0-9])_|_(?![a-z0-9])|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= )/gi;

/** Escapes `text` so that it renders literally, on one line. */
export const escapeMarkdown = (text: string): string => collapseWhitespace(text).replace(MARKUP, "\\$&");

/** A code span, in which mentions and URLs are inert. Not valid in table cells. */
export function formatCodeSpan(text: string): string {
  const line = collapseWhitespace(text);
  const maxBacktickCount = (line.match(/`+/g) ?? []).reduce((max, run) => Math.max(max, run.length), 0);
  const fence = "`".repeat(maxBacktickCount + 1);
  return maxBacktickCount > 0 ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

export const formatBulletList = (lines: string[]): string =>
  lines.map((line) => `- ${escapeMarkdown(line)}`).join("\n");

export function formatTable(headings: string[], rows: string[][]): string {
  if (rows.length === 0) return "";
  const formatRow = (cells: string[]): string => `| ${cells.join(" | ")} |`;
  return [
    formatRow(headings),
    formatRow(headings.map(() => "---")),
    ...rows.map((row) => formatRow(row.map(escapeMarkdown))),
  ].join("\n");
}

/** Returns an empty string when all `blocks` are empty. */
export function formatSection(title: string, ...blocks: string[]): string {
  const nonEmptyBlocks = blocks.filter(Boolean);
  return nonEmptyBlocks.length > 0 ? `## ${title}\n\n${nonEmptyBlocks.join("\n\n")}\n\n` : "";
}
