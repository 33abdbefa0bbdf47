import { resolve } from "node:path";
import type { Context } from "../../config/options.ts";
import { loadReviewsOrNull, type ReviewOptions } from "../../config/reviews.ts";
import { type ComparedRun, compareRuns } from "../../engine/compare/compare.ts";
import type { Comparison } from "../../engine/compare/comparison.ts";
import { compareSideBySide, type InspectionScores, type SideBySide } from "../../engine/compare/side-by-side.ts";
import { UserError } from "../../engine/errors.ts";
import { probeResultSchema } from "../../engine/evidence.ts";
import { type ForeignScorecard, findScorecardFile, readScorecard } from "../../reports/scorecard-files.ts";
import { findRunToRead } from "../backend/backend.ts";
import { withBackend } from "../backend/open.ts";

/** Returns the scorecard file that `pathOrRunId` refers to, or null if it can only be a run id. */
export function resolveScorecardPath(pathOrRunId: string, { cwd }: Context): string | null {
  const path = findScorecardFile(resolve(cwd, pathOrRunId));
  if (!path && /[/\\]|\.json$|^\./.test(pathOrRunId)) {
    throw new UserError(`${pathOrRunId} is neither a scorecard file nor a directory that contains a scorecard.json.`);
  }
  return path;
}

async function loadComparedRun(
  pathOrRunId: string,
  options: ReviewOptions,
  context: Context,
): Promise<ComparedRun | ForeignScorecard> {
  const path = resolveScorecardPath(pathOrRunId, context);
  if (path) {
    const saved = await readScorecard(path, (evidence) => probeResultSchema.parse(evidence));
    return "foreign" in saved ? saved : { summary: saved.summary, probeResults: saved.evidence.flat() };
  }
  return withBackend(context, async (backend) => {
    const { id, parameters } = await findRunToRead(backend, pathOrRunId, "remit compare");
    const { results } = await backend.loadRun(id, loadReviewsOrNull(options, context));
    return { summary: results.summary, probeResults: await backend.listProbeResults(id), parameters };
  });
}

/** `before` and `after` are each a run id, `latest`, a scorecard file or its directory. Files need no store. */
export async function compareRunsOrScorecards(
  before: string,
  after: string,
  options: ReviewOptions,
  context: Context,
): Promise<Comparison | SideBySide> {
  const beforeRun = await loadComparedRun(before, options, context);
  const afterRun = await loadComparedRun(after, options, context);
  if ("probeResults" in beforeRun && "probeResults" in afterRun) return compareRuns(beforeRun, afterRun);
  const getInspectionScores = (side: typeof beforeRun): InspectionScores =>
    "probeResults" in side ? side.summary : side.foreign;
  return compareSideBySide(getInspectionScores(beforeRun), getInspectionScores(afterRun));
}
