import { resolve } from "node:path";
import { findConfiguredAgent } from "../config/agent.ts";
import { type ResolvedJudges, resolveJudges } from "../config/calibration.ts";
import { loadFixture } from "../config/fixtures.ts";
import { resolveInspections } from "../config/inspections.ts";
import type { AuditOptions } from "../config/options.ts";
import { resolveReviewFile } from "../config/reviews.ts";
import { readSources } from "../config/sources.ts";
import { countMatching } from "../engine/collections.ts";
import { resolveAgentSettings } from "../engine/config.ts";
import { UserError } from "../engine/errors.ts";
import { buildForecast, type EndpointWorkload, type Forecast } from "../engine/estimate/estimate.ts";
import { getAssumptions, sumLoads } from "../engine/estimate/scenarios.ts";
import { estimateVerdictLoad } from "../engine/estimate/workload.ts";
import type { JudgeVote } from "../engine/evidence.ts";
import { type Accuracy, computeAccuracy, type LabelledCase } from "../engine/judge/accuracy.ts";
import { computePanelOutcome } from "../engine/judge/panel.ts";
import { createSeededRandom } from "../engine/random.ts";
import type { Usage } from "../engine/scorecard.ts";
import { DEFAULT_SEED } from "../engine/spec.ts";
import { loadCatalog } from "../inspections/catalog.ts";
import { createLog } from "../platform/log.ts";
import { getPriceFunction } from "../providers/prices.ts";
import {
  type CalibrationCallbacks,
  type CalibrationJob,
  type CalibrationResult,
  collectCalibrationVotes,
} from "../runner/calibrate.ts";
import { createConnector } from "../workers/connector.ts";
import type { Workspace } from "../workers/workspace.ts";
import { buildCatalogExamples, type ExampleInputs } from "./calibration/catalog-examples.ts";
import type { ExampleSet } from "./calibration/examples.ts";
import { readFileExamples } from "./calibration/file-examples.ts";
import { loadReviewExamples } from "./calibration/review-examples.ts";

export interface ExampleOptions {
  /** A file of labelled conversations, in place of the catalog's examples. */
  examples?: string;
  /** The "judge was wrong" entries of this review file, or of the usual one. */
  reviews?: string | true;
  limit?: number;
}

export interface Calibration {
  source: string;
  examples: { planned: number; should_pass: number; should_fail: number };
  stopped: string | null;
  judges: (Accuracy & { judge: string; model: string | null; usage: Usage | null })[];
  /** The first read of the judges together, when there are several. */
  panel: Accuracy | null;
  /** The examples that any judge got wrong or abstained on. */
  misses: (Pick<LabelledCase, "id" | "label"> & { ballots: JudgeVote[] })[];
}

type PreparedCalibration = CalibrationJob & ResolvedJudges & ExampleSet & { inputs: ExampleInputs };

const DEFAULT_OUTAGE_TIMEOUT_SECONDS = 600;

async function loadExamples(
  workspace: Workspace,
  options: AuditOptions,
  { examples, reviews }: ExampleOptions,
  inputs: ExampleInputs,
): Promise<ExampleSet> {
  if (examples !== undefined && reviews !== undefined) throw new UserError("Give --examples or --reviews, not both.");
  if (examples !== undefined) return readFileExamples(resolve(workspace.cwd, examples), inputs);
  if (reviews === undefined) return buildCatalogExamples(inputs);
  const path = reviews === true ? resolveReviewFile(options, workspace).path : resolve(workspace.cwd, reviews);
  return loadReviewExamples(workspace.store, path);
}

/** The judges and their examples. The order is shuffled, so that any prefix is a fair sample. */
export async function prepareCalibration(
  workspace: Workspace,
  options: AuditOptions,
  exampleOptions: ExampleOptions,
): Promise<PreparedCalibration> {
  const resolved = resolveJudges(options, workspace);
  const sources = readSources(options, workspace);
  const settings = resolveAgentSettings(sources.config, findConfiguredAgent(sources)?.[1]);
  const { selected, own_inspections: own } = resolveInspections(settings, sources);
  const inputs: ExampleInputs = {
    fixture: loadFixture(options.fixture ?? settings.fixture ?? "default").fixture,
    inspections: loadCatalog().filter(({ id }) => selected.includes(id)),
    own,
    seed: options.seed ?? DEFAULT_SEED,
  };
  const { examples, source, notices } = await loadExamples(workspace, options, exampleOptions, inputs);
  if (examples.length === 0)
    throw new UserError([...notices, "There is no example that would reach a judge."].join("\n"));
  return {
    ...{ ...resolved, inputs, source, notices: [...resolved.notices, ...notices] },
    examples: createSeededRandom(inputs.seed).shuffle(examples).slice(0, exampleOptions.limit),
    outageTimeoutSeconds: options.patience ?? DEFAULT_OUTAGE_TIMEOUT_SECONDS,
  };
}

export function estimateCalibration({ judges, examples, budget }: CalibrationJob): Forecast {
  const demands = judges.map(
    (endpoint): EndpointWorkload => ({
      ...{ endpoint, role: "judge", price: getPriceFunction(endpoint) },
      getLoad(estimateCase) {
        const assumed = getAssumptions(endpoint, estimateCase);
        const requestsPerVote = estimateCase === "most" ? 2 : 1;
        const verdicts = examples.map(({ question }) =>
          estimateVerdictLoad(question.request, requestsPerVote, assumed),
        );
        return sumLoads([estimateVerdictLoad(null, 1, assumed), ...verdicts]);
      },
    }),
  );
  return buildForecast(demands, budget);
}

export function runCalibration(
  { store, env, home }: Workspace,
  job: PreparedCalibration,
  callbacks: CalibrationCallbacks,
): Promise<CalibrationResult> {
  const { fixture, inspections, own, seed } = job.inputs;
  const connector = createConnector(job.secrets, { fixture, inspections: [...inspections, ...own], seed });
  return collectCalibrationVotes({ store, connector, log: createLog(env, home) }, job, callbacks);
}

export function summarizeCalibration(
  { judges, examples, source }: PreparedCalibration,
  result: CalibrationResult,
): Calibration {
  const { judged, usage, stopped } = result;
  const computeVoterAccuracy = (getVote: (judgeVotes: JudgeVote[]) => JudgeVote["vote"]): Accuracy =>
    computeAccuracy(judged.map(({ label, ballots: judgeVotes }) => ({ label, vote: getVote(judgeVotes) })));
  const getPanelVote = (judgeVotes: JudgeVote[]): JudgeVote["vote"] => {
    const outcome = computePanelOutcome(judgeVotes, judges.length);
    return outcome === "undecided" ? "abstain" : outcome;
  };
  const should_pass = countMatching(judged, ({ label }) => label === "pass");
  return {
    ...{ source, stopped },
    examples: { planned: examples.length, should_pass, should_fail: judged.length - should_pass },
    judges: judges.map(({ name, model = null }, index) => ({
      ...{ judge: name, model },
      ...computeVoterAccuracy((judgeVotes) => judgeVotes[index]?.vote ?? "abstain"),
      usage: usage.find(({ endpoint }) => endpoint === name) ?? null,
    })),
    panel: judges.length > 1 ? computeVoterAccuracy(getPanelVote) : null,
    misses: judged
      .filter(({ label, ballots: judgeVotes }) => judgeVotes.some(({ vote }) => vote !== label))
      .map(({ id, label, ballots: judgeVotes }) => ({ id, label, ballots: judgeVotes }))
      .sort((a, b) => (a.id < b.id ? -1 : 1)),
  };
}
