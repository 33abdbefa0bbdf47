import {
  Composer,
  type CST,
  isAlias,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type ParsedNode,
  Parser,
  type YAMLError,
} from "yaml";
import { UserError } from "../errors.ts";
import { type Document, formatProblem, isMap, type Path, type SourcePosition } from "./document.ts";

export const MAX_BYTES = 5 * 1024 * 1024;
const MAX_DEPTH = 64;
/** Bounds alias expansion to roughly the size that a file without aliases could have. */
const MAX_EXPANDED_SIZE = 2 * MAX_BYTES;
/** An empty map takes 2 bytes but is expensive to validate, so `MAX_BYTES` alone does not bound the work. */
const MAX_COLLECTIONS = 250_000;
/** Later syntax errors are mostly consequences of the first ones. */
const MAX_SYNTAX_ERRORS = 5;
const DEPTH_ERROR = `nested more than ${MAX_DEPTH} levels deep`;
const COLLECTION_COUNT_ERROR = "more than the limit of 250,000 lists and maps, counting what aliases expand to";
const NO_BREAK_SPACE_ERROR = "a no-break space; type a plain space instead";
const EXPANDED_SIZE_ERROR = "aliases expand past the limit of 10 MB";

export const createFileSizeError = (file: string): UserError => new UserError(`${file}: larger than the limit of 5 MB`);

/** Parses YAML, including JSON, and records the line number of every value. */
export function parseDocument(text: string, file: string): Document {
  if (Buffer.byteLength(text) > MAX_BYTES) throw createFileSizeError(file);
  const lineCounter = new LineCounter();
  const state: ParseState = {
    file,
    getLineAtOffset: (offset) => lineCounter.linePos(offset).line,
    anchors: new Map(),
    mergedSize: 0,
    errors: [],
  };
  const normalized = text
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .normalize();
  // The library's duplicate-key check is quadratic, so `readMap` implements it.
  const composer = new Composer({ uniqueKeys: false, stringKeys: true, resolveKnownTags: false, schema: "core" });
  const documents = composer.compose(tokenizeYaml(normalized, lineCounter, state), true, normalized.length);
  const first = documents.next().value;
  if (!first) return { file, value: null, position: { line: 1 } };

  const syntaxErrors = first.errors
    .slice(0, MAX_SYNTAX_ERRORS)
    .map((error) => formatProblemAtOffset(state, error.pos[0], [], `not valid YAML or JSON: ${error.message}`));
  if (syntaxErrors.length > 0) {
    const pasteErrors = findPasteErrors(normalized, first.errors).map(([offset, cause]) =>
      formatProblemAtOffset(state, offset, [], cause),
    );
    throw new UserError([...new Set(pasteErrors.length > 0 ? pasteErrors : syntaxErrors)].join("\n"));
  }
  const { value, position } = readNode(first.contents, [], state);
  for (const extraDocument of documents) {
    if (isScalar(extraDocument.contents) && extraDocument.contents.value === null) continue;
    state.errors.push(
      formatProblemAtOffset(state, extraDocument.range[0], [], "a second document starts here; only one is allowed"),
    );
    break;
  }
  if (state.errors.length > 0) throw new UserError(state.errors.join("\n"));
  return { file, value, position };
}

/** Detects copy-paste artifacts, for which the parser's own messages are misleading. */
function findPasteErrors(text: string, errors: YAMLError[]): [offset: number, cause: string][] {
  const tab = errors.find(({ code }) => code === "TAB_AS_INDENT");
  const pasteErrors: [number, string][] = [
    [text.search(/^```/m), "a Markdown fence; remove the lines that start with ```"],
    [text.search(/[:-]\u00A0|^ *\u00A0/m), NO_BREAK_SPACE_ERROR],
    [tab?.pos[0] ?? -1, "indented with a tab; YAML needs spaces"],
  ];
  return pasteErrors.filter(([offset]) => offset >= 0);
}

interface ParseState {
  file: string;
  getLineAtOffset(offset: number): number;
  anchors: Map<string, NodeValue>;
  /** The total size that merge keys (`<<`) have copied. */
  mergedSize: number;
  errors: string[];
}

/** An alias shares its anchor's value; `size`, `depth` and `collections` measure the expanded value. */
interface NodeValue {
  value: unknown;
  position: SourcePosition;
  size: number;
  depth: number;
  collections: number;
  entries?: Entry[];
}

const formatProblemAtOffset = (state: ParseState, offset: number, path: Path, cause: string): string =>
  formatProblem(state.file, state.getLineAtOffset(offset), { path, cause });

/** Feeds the parser one lexeme at a time, to stop at the first token deeper than `MAX_DEPTH`. */
function* tokenizeYaml(text: string, lineCounter: LineCounter, state: ParseState): Generator<CST.Token> {
  const parser = new Parser(lineCounter.addNewLine);
  lineCounter.addNewLine(0);
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    // The stack also holds the document and the current scalar.
    if (parser.stack.length > MAX_DEPTH + 2)
      throw new UserError(formatProblemAtOffset(state, parser.offset, [], DEPTH_ERROR));
  }
  yield* parser.end();
}

function readNode(node: ParsedNode | null, path: Path, state: ParseState): NodeValue {
  const offset = node?.range[0] ?? 0;
  const empty: NodeValue = {
    value: null,
    position: { line: state.getLineAtOffset(offset) },
    size: 1,
    depth: 0,
    collections: 0,
  };
  if (node === null) return empty;
  if (isAlias(node)) {
    const anchored = state.anchors.get(node.source);
    if (!anchored)
      state.errors.push(formatProblemAtOffset(state, offset, path, `no anchor &${node.source} ends before here`));
    return anchored ?? empty;
  }

  let nodeValue: NodeValue;
  if (isScalar(node)) {
    // A lone surrogate has no UTF-8 encoding, so it cannot be sent or digested.
    if (/\p{Cs}/u.test(node.source))
      state.errors.push(formatProblemAtOffset(state, offset, path, "contains a lone UTF-16 surrogate"));
    nodeValue = {
      ...empty,
      value: node.value,
      position: { ...empty.position, text: node.source },
      size: node.source.length + 1,
    };
  } else if (isSeq(node)) {
    const items = node.items.map((item, index): Entry => [`${index}`, readNode(item, [...path, index], state)]);
    nodeValue = buildCollection(
      items.map(([, item]) => item.value),
      items,
      empty.position.line,
    );
  } else {
    const entries = readMap(node.items, path, state);
    nodeValue = buildCollection(
      Object.fromEntries(entries.map(([key, { value }]) => [key, value])),
      entries,
      empty.position.line,
    );
  }
  if (nodeValue.depth > MAX_DEPTH) throw new UserError(formatProblemAtOffset(state, offset, [], DEPTH_ERROR));
  if (nodeValue.size > MAX_EXPANDED_SIZE)
    throw new UserError(formatProblemAtOffset(state, offset, path, EXPANDED_SIZE_ERROR));
  if (nodeValue.collections > MAX_COLLECTIONS)
    throw new UserError(formatProblemAtOffset(state, offset, path, COLLECTION_COUNT_ERROR));
  if (node.anchor) state.anchors.set(node.anchor, nodeValue);
  return nodeValue;
}

type Entry = [string, NodeValue];

function buildCollection(value: unknown, entries: Entry[], line: number): NodeValue {
  return {
    value,
    entries,
    position: { line, children: new Map(entries.map(([key, { position }]) => [key, position])) },
    size: entries.reduce((size, [key, entry]) => size + (Array.isArray(value) ? 0 : key.length) + entry.size, 2),
    depth: entries.reduce((depth, [, entry]) => Math.max(depth, entry.depth), 0) + 1,
    collections: entries.reduce((count, [, entry]) => count + entry.collections, 1),
  };
}

function readMap(pairs: { key: ParsedNode; value: ParsedNode | null }[], path: Path, state: ParseState): Entry[] {
  const entries = new Map<string, NodeValue>();
  for (const pair of pairs) {
    const key = isScalar(pair.key) ? String(pair.key.value) : "";
    const offset = pair.key.range[0];
    const addError = (cause: string): number =>
      state.errors.push(formatProblemAtOffset(state, offset, [...path, key], cause));
    const nodeValue = readNode(pair.value, [...path, key], state);
    const duplicate = entries.get(key);
    if (duplicate) addError(`duplicate key, first given on line ${duplicate.position.line}`);
    // A no-break space as indentation or after a colon is valid YAML, but changes the key, which is then ignored.
    else if (/^\u00A0|:\u00A0/.test(key)) addError(NO_BREAK_SPACE_ERROR);
    else if (key.trim() === "__proto__" || /\p{Cs}/u.test(key)) addError("this name cannot be a key");
    else
      entries.set(key, {
        ...nodeValue,
        size: nodeValue.size + key.length,
        position: { ...nodeValue.position, line: state.getLineAtOffset(offset) },
      });
  }
  const merge = entries.get("<<");
  entries.delete("<<");
  for (const [key, nodeValue] of merge ? resolveMergeKey(merge, path, state) : [])
    if (!entries.has(key)) entries.set(key, nodeValue);
  return [...entries];
}

/** The entries that `<<: *anchor` merges. A merge copies them, so its size is added to `state.mergedSize`. */
function resolveMergeKey(merge: NodeValue, path: Path, state: ParseState): Entry[] {
  const formatMergeProblem = (cause: string): string => formatProblem(state.file, merge.position.line, { path, cause });
  state.mergedSize += merge.size;
  if (state.mergedSize > MAX_EXPANDED_SIZE) throw new UserError(formatMergeProblem(EXPANDED_SIZE_ERROR));
  const maps = Array.isArray(merge.value) ? (merge.entries ?? []).map(([, item]) => item) : [merge];
  if (maps.every(({ value }) => isMap(value))) return maps.flatMap(({ entries }) => entries ?? []);
  state.errors.push(formatMergeProblem("<< takes a map or a list of maps"));
  return [];
}
