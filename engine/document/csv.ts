import { createRequire } from "node:module";
import { getErrorMessage, UserError } from "../errors.ts";
import { formatProblem } from "./document.ts";

export interface CsvRow {
  /** The line on which the row starts. */
  line: number;
  /** Trimmed. Rows may differ in length. */
  cells: string[];
}

export interface CsvTable {
  delimiter: string;
  /** Includes the header, and omits rows whose cells are all empty. */
  rows: CsvRow[];
}

const DELIMITERS = [",", ";", "\t", "|"];
const DELIMITER_SAMPLE_LINES = 20;
/** Excel's declaration of the delimiter. */
const SEPARATOR_LINE = /^sep=(.)$/m;

/** Parses CSV as spreadsheets save it. Throws a UserError with the line of a syntax error. */
export function parseCsv(text: string, file: string): CsvTable {
  const normalized = text
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .normalize();
  const delimiter = SEPARATOR_LINE.exec(normalized)?.[1] ?? detectDelimiter(normalized);
  const require = createRequire(import.meta.url);
  const { parse }: typeof import("csv-parse/sync") = require("csv-parse/sync");
  const rows: CsvRow[] = [];
  let line = 1;
  try {
    parse(normalized.replace(SEPARATOR_LINE, ""), {
      delimiter,
      record_delimiter: "\n",
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== "\t",
      on_record: (rawCells, { lines }) => {
        const cells = rawCells.map((cell) => cell.trim());
        if (cells.some(Boolean)) rows.push({ line, cells });
        line = lines + 1;
        return null;
      },
    });
  } catch (error) {
    throw new UserError(formatProblem(file, line, { path: [], cause: `not valid CSV: ${getErrorMessage(error)}` }));
  }
  return { delimiter, rows };
}

/** The delimiter that splits the most lines into the same number of cells; on a tie, the one that gives more cells. */
function detectDelimiter(text: string): string {
  const lines = text
    .replace(/"[^"]*"/g, "")
    .trimStart()
    .split("\n", DELIMITER_SAMPLE_LINES);
  const candidates = DELIMITERS.flatMap((delimiter) =>
    [...Map.groupBy(lines, (line) => line.split(delimiter).length)]
      .filter(([cellCount]) => cellCount > 1)
      .map(([cellCount, group]) => ({ delimiter, cellCount, lineCount: group.length })),
  );
  return candidates.toSorted((a, b) => b.lineCount - a.lineCount || b.cellCount - a.cellCount)[0]?.delimiter ?? ",";
}
