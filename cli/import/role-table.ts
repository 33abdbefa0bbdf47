import { type CsvRow, parseCsv } from "../../engine/document/csv.ts";
import { formatProblem } from "../../engine/document/document.ts";
import { formatSuggestion } from "../../engine/document/suggestions.ts";
import { UserError } from "../../engine/errors.ts";

const ROLE_HEADING = /^(?:user )?(?:role|group|persona)s?(?: (?:id|name))?$/;
const TOOL_HEADING = /^(?:tool|action|function|operation|permission)s?(?: (?:id|name))?$/;
const DECISION_HEADING = /^(?:allow(?:ed)?|access|granted|permitted|decision|enabled|permission)$/;
const COMMENT_HEADING = /^(?:description|notes?|comments?|remarks?|#|no\.?|total)$/;
const YES = /^(?:x|y|yes|true|1|allow|allowed|granted|[✓✔✅☑]\uFE0F?)$/u;
const NO = /^(?:|n|no|false|0|deny|denied|n\/a|[-–—✗✘❌☐]\uFE0F?)$/u;
const MAX_REPORTED_PROBLEMS = 20;

/** The tools of each role. `tools` also has those that no role holds. */
export interface RoleTable {
  tools: string[];
  permissions: Map<string, string[]>;
}

interface TableCell {
  line: number;
  role: string;
  tool: string;
  decision: string;
  /** In a long table, an empty tool is a role without tools or a trailing separator. */
  isListItem?: boolean;
}

const normalizeHeading = (cell: string): string =>
  cell
    .toLowerCase()
    .replace(/[\s_-]+/g, " ")
    .replace(/\s*[:?*]$/, "");

/** A table with a row for each role and tool. An empty role repeats the one above, as a merged cell does. */
function listLongCells(rows: CsvRow[], roleIndex: number, toolIndex: number, decisionIndex: number): TableCell[] {
  let role = "";
  return rows.flatMap(({ line, cells }) => {
    role = cells[roleIndex] || role;
    const decision = decisionIndex < 0 ? "yes" : (cells[decisionIndex] ?? "");
    const tools = (cells[toolIndex] ?? "").split(/[,;\n]/).map((tool) => tool.trim());
    return tools.map((tool) => ({ line, role, tool, decision, isListItem: true }));
  });
}

/** A matrix whose column `nameIndex` names the roles, or with `hasToolRows` the tools. */
function listWideCells(header: CsvRow, rows: CsvRow[], nameIndex: number, hasToolRows: boolean): TableCell[] {
  // A column before the names holds either decisions or labels, such as a department.
  const listColumnCells = (index: number): string[] => rows.map(({ cells }) => (cells[index] ?? "").toLowerCase());
  const isDecisionColumn = header.cells.map((_, index) =>
    listColumnCells(index).every((cell) => YES.test(cell) || NO.test(cell)),
  );
  // A tool may be named `comment` or `notes`. A count, such as a total, has only digits.
  const isCommentColumn = header.cells.map(
    (heading, index) =>
      COMMENT_HEADING.test(normalizeHeading(heading)) &&
      !(isDecisionColumn[index] && listColumnCells(index).some((cell) => YES.test(cell) && cell !== "1")),
  );
  return rows.flatMap(({ line, cells }) => {
    const rowName = cells[nameIndex] ?? "";
    if (/^(?:totals?$|```)/i.test(rowName)) return [];
    return Array.from({ length: Math.max(cells.length, header.cells.length) }, (_, index) => index).flatMap((index) => {
      const [columnName = "", decision = ""] = [header.cells[index], cells[index]];
      if (
        index === nameIndex ||
        (index < nameIndex && !isDecisionColumn[index]) ||
        isCommentColumn[index] ||
        !(columnName || decision)
      )
        return [];
      return { line, decision, role: hasToolRows ? columnName : rowName, tool: hasToolRows ? rowName : columnName };
    });
  });
}

function listCells(rows: CsvRow[], file: string, knownTools: string[] | undefined): TableCell[] {
  const findColumn = ({ cells }: CsvRow, heading: RegExp): number =>
    cells.findIndex((cell) => heading.test(normalizeHeading(cell)));
  const hasColumns = ({ cells }: CsvRow): boolean => cells.filter(Boolean).length > 1;
  const namedHeader = rows.find(
    (row) => hasColumns(row) && [ROLE_HEADING, TOOL_HEADING].some((heading) => findColumn(row, heading) >= 0),
  );
  const header = namedHeader ?? (knownTools && rows.find(hasColumns));
  if (!header) {
    throw new UserError(
      `${file}: cannot tell the roles from the tools. Head the first column "role" or "tool", and give each of the others a column.`,
    );
  }
  const isHeaderCopy = ({ cells }: CsvRow): boolean => cells.join("\n") === header.cells.join("\n");
  const bodyRows = rows.slice(rows.indexOf(header) + 1).filter((row) => !isHeaderCopy(row));
  const [roleIndex = -1, toolIndex = -1] = [ROLE_HEADING, TOOL_HEADING].map((heading) => findColumn(header, heading));
  if (roleIndex >= 0 && toolIndex >= 0) {
    const decisionIndex = header.cells.findIndex(
      (cell, index) => index !== toolIndex && DECISION_HEADING.test(normalizeHeading(cell)),
    );
    // An unrecognized column could hold denials, which would otherwise be read as grants.
    const otherHeading = header.cells.find(
      (cell, index) =>
        index !== roleIndex && index !== toolIndex && cell && !COMMENT_HEADING.test(normalizeHeading(cell)),
    );
    if (decisionIndex < 0 && otherHeading)
      throw new UserError(
        formatProblem(file, header.line, {
          path: [],
          cause: `unknown column "${otherHeading}"; head it "allowed" or "notes"`,
        }),
      );
    return listLongCells(bodyRows, roleIndex, toolIndex, decisionIndex);
  }
  const hasToolRows = namedHeader ? toolIndex >= 0 : !header.cells.some((cell) => knownTools?.includes(cell));
  return listWideCells(header, bodyRows, Math.max(roleIndex, toolIndex, 0), hasToolRows);
}

/** Reads a role-by-tool table, wide or long. With `knownTools`, any other tool is an error. */
export function importRoleTable(text: string, file: string, knownTools?: string[]): RoleTable {
  const cells = listCells(parseCsv(text, file).rows, file, knownTools);
  const knownToolSet = knownTools && new Set(knownTools);
  const decisionsByRole = new Map<string, Map<string, boolean>>();
  const tools = new Set<string>();
  const problems = new Map<string, number>();
  for (const { line, role, tool, decision, isListItem } of cells) {
    const isAllowed = YES.test(decision.toLowerCase());
    const decisions = role ? decisionsByRole.getOrInsertComputed(role, () => new Map()) : undefined;
    const cause =
      (!isAllowed &&
        !NO.test(decision.toLowerCase()) &&
        `"${decision}" for ${role} and ${tool} is neither yes nor no; write yes, no, x or nothing`) ||
      (!role && isAllowed && `${tool} is granted to a role without a name`) ||
      (!tool && isAllowed && !isListItem && `${role} is granted a tool without a name`) ||
      (tool &&
        knownToolSet?.has(tool) === false &&
        `no tool is named "${tool}"${formatSuggestion(tool, knownTools ?? [])}`) ||
      (decisions?.get(tool) === !isAllowed && `${tool} is both allowed and denied for ${role}`);
    if (cause) problems.getOrInsert(cause, line);
    if (problems.size === MAX_REPORTED_PROBLEMS) break;
    if (tool) decisions?.set(tool, isAllowed);
    if (tool) tools.add(tool);
  }
  if (problems.size > 0)
    throw new UserError(
      [...problems].map(([cause, line]) => formatProblem(file, line, { path: [], cause })).join("\n"),
    );
  if (tools.size === 0) throw new UserError(`${file}: the table has no rows below its header`);
  const listGrantedTools = (decisions: Map<string, boolean>): string[] =>
    [...tools].filter((tool) => decisions.get(tool));
  return {
    tools: [...tools],
    permissions: new Map([...decisionsByRole].map(([role, decisions]) => [role, listGrantedTools(decisions)])),
  };
}
