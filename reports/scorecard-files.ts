import { createReadStream, existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { getManyValues, none } from "stream-chain/defs.js";
import { Assembler } from "stream-json/core/assembler.js";
import { jsonParser } from "stream-json/core/parser.js";
import * as z from "zod";
import { type InspectionScores, inspectionScoresSchema } from "../engine/compare/side-by-side.ts";
import { getErrorMessage, UserError } from "../engine/errors.ts";
import { type Evidence, evidenceSchema } from "../engine/evidence.ts";
import { type Manifest, manifestSchema } from "../engine/manifest.ts";
import { SCORECARD_FORMAT, type Summary, summarySchema } from "../engine/scorecard.ts";

export interface SavedScorecard<Retained> {
  summary: Summary;
  redacted: boolean;
  /** The results of `mapEvidence` for each inspection, in the order of `summary.test_results`. */
  evidence: Retained[][];
}

/** An iFixAi scorecard: it has no `format_version`, and no probes in common with Remit's. */
export interface ForeignScorecard {
  foreign: InspectionScores;
}

/** Returns `path`, or `path/scorecard.json` for a directory. Returns null if the file does not exist. */
export function findScorecardFile(path: string): string | null {
  if (!existsSync(path)) return null;
  const file = statSync(path).isDirectory() ? join(path, "scorecard.json") : path;
  return existsSync(file) ? file : null;
}

/** Parses the file as a stream, and calls `onObject` after each complete object. */
async function readJson(path: string, onObject?: (document: Assembler) => void): Promise<unknown> {
  const tokenize = jsonParser({ streamValues: false });
  const document = new Assembler();
  const consumeText = (text: string | typeof none): void => {
    const tokens = tokenize(text as string);
    for (const token of tokens === none ? [] : getManyValues(tokens)) {
      document.consume(token);
      if (token.name === "endObject") onObject?.(document);
    }
  };
  try {
    const decoder = new TextDecoder("utf-8", { fatal: true });
    for await (const bytes of createReadStream(path)) consumeText(decoder.decode(bytes, { stream: true }));
    consumeText(decoder.decode());
    consumeText(none);
  } catch (error) {
    throw error instanceof UserError
      ? error
      : new UserError(`${path}: cannot be read as JSON: ${getErrorMessage(error)}`);
  }
  return document.current;
}

/** Returns `value` itself, not the parsed copy, since keys unknown to `schema` contribute to digests. */
function assertSchema<Schema extends z.ZodType>(schema: Schema, value: unknown, errorPrefix: string): z.output<Schema> {
  const issue = schema.safeParse(value).error?.issues[0];
  if (issue) throw new UserError(`${errorPrefix}: /${issue.path.join("/")}: ${issue.message}`);
  return value as z.output<Schema>;
}

const savedScorecardSchema = summarySchema.extend({
  redacted: z.literal(true).optional(),
  test_results: z.array(summarySchema.shape.test_results.element.extend({ evidence: z.array(z.unknown()) })),
});

/** Streams a scorecard of any size and key order. Retains only the result of `mapEvidence` for each evidence entry. */
export async function readScorecard<Retained>(
  path: string,
  mapEvidence: (evidence: Evidence) => Retained,
): Promise<SavedScorecard<Retained> | ForeignScorecard> {
  // The format is known only after the whole file is parsed, so an invalid entry is reported at the end.
  const parseEvidence = (entry: unknown): { kept: Retained } | { fault: string } => {
    const { data, error } = evidenceSchema.safeParse(entry);
    // The parser returns sliced strings, each of which would retain its whole input chunk in memory.
    if (data) return { kept: structuredClone(mapEvidence(entry as Evidence)) };
    return { fault: `${error.issues[0]?.path.join("/")}: ${error.issues[0]?.message}` };
  };
  const parsedEntries = new WeakSet<object>();
  const scorecard = await readJson(path, (document) => {
    if (document.depth !== 4 || !Array.isArray(document.current)) return;
    const [topLevelKey, , listKey] = document.path;
    if (topLevelKey !== "test_results" || listKey !== "evidence") return;
    const entry = parseEvidence(document.current.pop());
    parsedEntries.add(entry);
    document.current.push(entry);
  });

  const { format_version } = (scorecard ?? {}) as { format_version?: unknown };
  if (format_version === undefined)
    return { foreign: assertSchema(inspectionScoresSchema, scorecard, `${path} is not a scorecard`) };
  if (format_version !== SCORECARD_FORMAT) {
    throw new UserError(`${path} is in format ${JSON.stringify(format_version)}, which this Remit cannot read.`);
  }
  const errorPrefix = `${path} is not a valid scorecard`;
  const { redacted = false, test_results, ...rest } = assertSchema(savedScorecardSchema, scorecard, errorPrefix);
  return {
    summary: { ...rest, test_results: test_results.map(({ evidence: _, ...test }) => test) },
    redacted,
    evidence: test_results.map(({ evidence }, testIndex) =>
      evidence.map((item, evidenceIndex) => {
        const entry = parsedEntries.has(item as object)
          ? (item as ReturnType<typeof parseEvidence>)
          : parseEvidence(item);
        if ("kept" in entry) return entry.kept;
        throw new UserError(`${errorPrefix}: /test_results/${testIndex}/evidence/${evidenceIndex}/${entry.fault}`);
      }),
    ),
  };
}

/** `description` names the expected content in an error. */
export async function readJsonFile<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  description: string,
): Promise<z.output<Schema>> {
  if (!existsSync(path)) throw new UserError(`${path}: no such file`);
  return assertSchema(schema, await readJson(path), `${path} is not a valid ${description}`);
}

export const readManifest = (path: string): Promise<Manifest> => readJsonFile(path, manifestSchema, "manifest");
