import { UserError } from "../errors.ts";

export type Path = readonly PropertyKey[];

/** The position of a value in its source file. */
export interface SourcePosition {
  line: number;
  /** Set when the value comes from another file than its parent, in a merged document. */
  file?: string;
  /** A scalar's source text, such as `1.10`. */
  text?: string;
  children?: Map<string, SourcePosition>;
}

/** A parsed, unvalidated YAML or JSON file. */
export interface Document {
  file: string;
  /** Null for an empty file. */
  value: unknown;
  position: SourcePosition;
}

export interface Problem {
  path: Path;
  cause: string;
}

export const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The file and line of the value at `path`, or of its nearest ancestor when it is absent. */
export function getLocation(document: Document, path: Path): { file: string; line: number } {
  let { position } = document;
  let file = position.file ?? document.file;
  for (const segment of path) {
    const child = position.children?.get(String(segment));
    if (!child) break;
    position = child;
    file = child.file ?? file;
  }
  return { file, line: position.line };
}

/** Formats `file:line: /json/pointer: cause`, with control characters escaped. */
export function formatProblem(file: string, line: number, { path, cause }: Problem): string {
  const pointer = path.map((segment) => `/${String(segment).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
  return `${file}:${line}: ${pointer && `${pointer}: `}${cause}`.replace(
    /\p{Cc}/gu,
    (character) => `\\x${character.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

/** One line per distinct problem, sorted by line number. */
export function formatProblems(document: Document, problems: readonly Problem[]): string[] {
  const lines = problems
    .map((problem) => ({ problem, ...getLocation(document, problem.path) }))
    .sort((a, b) => a.line - b.line)
    .map(({ problem, file, line }) => formatProblem(file, line, problem));
  return [...new Set(lines)];
}

export const createProblemsError = (document: Document, problems: readonly Problem[]): UserError =>
  new UserError(formatProblems(document, problems).join("\n"));
