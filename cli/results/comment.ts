import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { getCommentPlatform } from "../../client/comment/platforms.ts";
import { upsertComment } from "../../client/comment/upsert.ts";
import { COMPARISON_FILE } from "../../client/write-reports.ts";
import { comparisonSchema } from "../../engine/compare/comparison.ts";
import { UserError } from "../../engine/errors.ts";
import { type CommentInput, NO_RESULT_COMMENT, renderComment } from "../../reports/comment.ts";
import { extractQuotes } from "../../reports/finding-examples.ts";
import { findScorecardFile, readJsonFile, readScorecard } from "../../reports/scorecard-files.ts";
import { printLines } from "../print.ts";

async function readCommentInput(directory: string, redact: boolean): Promise<CommentInput> {
  const path = findScorecardFile(resolve(directory));
  if (!path) throw new UserError(`${directory} contains no scorecard.json.`);
  const saved = await readScorecard(path, (evidence) =>
    redact || evidence.passed ? null : ([evidence.test_case_id, extractQuotes(evidence)] as const),
  );
  if ("foreign" in saved) throw new UserError(`${path} is not a scorecard of Remit's.`);
  const { summary } = saved;
  const quotesByProbe = new Map(saved.evidence.flat().filter((entry) => entry !== null));
  const comparisonPath = join(dirname(path), COMPARISON_FILE);
  return {
    summary,
    comparison: existsSync(comparisonPath) ? await readJsonFile(comparisonPath, comparisonSchema, "comparison") : null,
    quotes: new Map(summary.findings.map(({ id, probes }) => [id, quotesByProbe.get(probes[0] ?? "") ?? []])),
  };
}

/** Reads `process.env` without `.env`, which a pull request could use to redirect the token. */
export async function commentCommand(
  directory: string | undefined,
  flags: { key?: string; redact: boolean; dryRun?: boolean },
): Promise<void> {
  const input = directory ? await readCommentInput(directory, flags.redact) : null;
  const key = flags.key ?? input?.summary.metadata.system_name;
  if (key === undefined) throw new UserError("Pass a report directory, or --key to say that the audit has no result.");
  const markdown = input ? renderComment(input) : NO_RESULT_COMMENT;
  if (flags.dryRun) return printLines(markdown);
  printLines(`The comment was ${await upsertComment(getCommentPlatform(process.env), key, markdown)}.`);
}
