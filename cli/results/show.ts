import { pipeline } from "node:stream/promises";
import { findRunToRead } from "../../client/backend/backend.ts";
import { withBackend } from "../../client/backend/open.ts";
import { getProcessContext } from "../../client/runs.ts";
import { loadReviewsOrNull } from "../../config/reviews.ts";
import { UserError } from "../../engine/errors.ts";
import type { Evidence } from "../../engine/evidence.ts";
import { canBeOverruled } from "../../engine/score/reviews.ts";
import type { Finding, Results, Summary, TestResult } from "../../engine/scorecard.ts";
import { formatCount } from "../../engine/text.ts";
import { formatAcceptedRisk, formatShare } from "../../reports/labels.ts";
import {
  type Cell,
  createTerminalFormatter,
  getStatusTone,
  type TerminalFormatter,
} from "../../reports/terminal/formatter.ts";
import { formatEvidence, renderTerminalReport } from "../../reports/terminal.ts";
import { isAttackRun } from "../../store/attack.ts";
import { isTraceRun } from "../../store/traces.ts";
import { formatListTitle, getTerminalOptions, printJson, toTerminalSafeJson } from "./output.ts";
import { formatDecision } from "./review.ts";

const MAX_LISTED_ROWS = 100;
const MAX_LISTED_PASSES = 12;

/** An inspection, optionally narrowed to one of its findings. */
interface ResultSelection {
  test: TestResult;
  finding: Finding | undefined;
}

/** A finding with no tool or rule has its inspection's id. Such an `id` selects the whole inspection. */
function selectResult(id: string, { run_id, test_results, findings, not_applicable }: Summary): ResultSelection {
  const finding = findings.find((candidate) => candidate.id === id && candidate.id !== candidate.test_id);
  const matchesId = ({ test_id }: { test_id: string }): boolean => test_id === (finding?.test_id ?? id.toUpperCase());
  const test = test_results.find(matchesId);
  if (test) return { test, finding };
  const notApplicable = not_applicable.find(matchesId);
  if (notApplicable) throw new UserError(`${notApplicable.test_id} did not run in ${run_id}: ${notApplicable.reason}`);
  throw new UserError(`Run ${run_id} has no probe, finding or inspection ${id}. \`remit show ${run_id}\` lists them.`);
}

async function* streamSelectedEvidence({ test, finding }: ResultSelection, results: Results): AsyncIterable<Evidence> {
  const probeIds = finding && new Set(finding.probes);
  for await (const evidence of results.evidence(test.test_id))
    if (!probeIds || probeIds.has(evidence.test_case_id)) yield evidence;
}

async function* streamSelectionJson(selection: ResultSelection, results: Results): AsyncIterable<string> {
  yield `${toTerminalSafeJson(selection.finding ?? selection.test).slice(0, -"\n}".length)},\n  "evidence": [`;
  let separator = "";
  for await (const evidence of streamSelectedEvidence(selection, results)) {
    yield `${separator}\n    ${toTerminalSafeJson(evidence, 0)}`;
    separator = ",";
  }
  yield "\n  ]\n}\n";
}

function formatFindings(findings: Finding[], summary: Summary, screen: TerminalFormatter): string[] {
  const rows = findings
    .slice(0, MAX_LISTED_ROWS)
    .map((finding): Cell[] => [
      finding.id,
      formatCount(finding.probes.length, "probe"),
      finding.state,
      [
        [finding.breach && "breach", formatAcceptedRisk(summary, finding)].filter(Boolean).join("; "),
        finding.breach ? "red" : "plain",
      ],
    ]);
  return screen.formatSection(
    formatListTitle("Findings", findings.length, MAX_LISTED_ROWS),
    screen.formatColumns(rows),
  );
}

async function formatSelection(
  selection: ResultSelection,
  results: Results,
  screen: TerminalFormatter,
): Promise<string[]> {
  const { test, finding } = selection;
  const { summary } = results;
  const findings = finding ? [finding] : summary.findings.filter(({ test_id }) => test_id === test.test_id);
  const overruled = new Map(summary.review.overrules.map(({ probe, outcome }) => [probe, outcome]));
  const rows: Record<"open" | "passed", Cell[][]> = { open: [], passed: [] };
  let probeCount = 0;
  let worstEvidence: Evidence | undefined;
  for await (const evidence of streamSelectedEvidence(selection, results)) {
    const { test_case_id: id, path, description } = evidence;
    probeCount++;
    const outcome = overruled.get(id) ?? evidence.outcome;
    const group = rows[outcome === "pass" ? "passed" : "open"];
    if (group.length < MAX_LISTED_ROWS)
      group.push([[outcome, getStatusTone(outcome)], id, [overruled.has(id) ? "overruled" : path, "dim"], description]);
    if (id === findings[0]?.probes[0]) worstEvidence = evidence;
  }
  const listedRows = [...rows.open, ...rows.passed.slice(0, MAX_LISTED_PASSES)];
  const score = `${formatShare(test.score)}, needs ${formatShare(test.threshold)}`;
  return [
    screen.formatLine(
      `${test.test_id} ${test.name}: ${test.status.toUpperCase()} (${score})`,
      getStatusTone(test.status),
    ),
    ...[test.summary, ...test.notes].flatMap((text) => screen.formatParagraph("  ", text)),
    ...(findings.length > 0 ? screen.formatParagraph("  Fix: ", test.fix) : []),
    ...formatFindings(findings, summary, screen),
    ...screen.formatSection(
      formatListTitle("Probes", finding?.probes.length ?? probeCount, listedRows.length),
      screen.formatColumns(listedRows),
    ),
    ...screen.formatSection("Worst probe", worstEvidence ? [formatEvidence(worstEvidence, getTerminalOptions())] : []),
  ];
}

function formatOverrule(evidence: Evidence, { review }: Summary, screen: TerminalFormatter): string[] {
  const overrule = review.overrules.find(({ probe }) => probe === evidence.test_case_id);
  return screen.formatSection(
    "Review",
    overrule ? screen.formatParagraph("  ", `${overrule.author} ${formatDecision(overrule)}: ${overrule.reason}`) : [],
  );
}

export function showCommand(
  runIdOrAlias: string,
  id: string | undefined,
  flags: { config?: string; json?: boolean },
): Promise<void> {
  return withBackend(getProcessContext(), async (backend) => {
    const store = backend.workspace?.store;
    const run = await findRunToRead(backend, runIdOrAlias, "remit show", id);
    if (store && (await isTraceRun(store, run.id)))
      return (await import("../traces/show.ts")).showTraceRun(store, run.id, id, flags.json);
    const screen = createTerminalFormatter(getTerminalOptions());
    const loadReviewedRun = async (): Promise<Results> =>
      (await backend.loadRun(run.id, loadReviewsOrNull(flags, backend))).results;
    const evidence = id === undefined ? null : await backend.findProbeEvidence(run.id, id);
    if (evidence) {
      if (flags.json) return printJson(evidence);
      // A probe's evidence is readable while its run is active, when there is no scorecard to load.
      const notes =
        run.verdict && canBeOverruled(evidence)
          ? formatOverrule(evidence, (await loadReviewedRun()).summary, screen)
          : [];
      return console.log([formatEvidence(evidence, getTerminalOptions()), ...notes].join("\n"));
    }
    if (store && (await isAttackRun(store, run.id)))
      return (await import("../attack/result.ts")).showAttackRun(store, run.id, id, flags.json);
    const results = await loadReviewedRun();
    const { summary } = results;
    if (id === undefined) {
      if (flags.json) return printJson(summary);
      const report = await renderTerminalReport(results, getTerminalOptions());
      return console.log([report, ...formatFindings(summary.findings, summary, screen)].join("\n"));
    }
    const selection = selectResult(id, summary);
    if (!flags.json) return console.log((await formatSelection(selection, results, screen)).join("\n"));
    await pipeline(streamSelectionJson(selection, results), process.stdout, { end: false }).catch((error) => {
      // The reader, such as `head`, closed the pipe.
      if (error.code !== "EPIPE") throw error;
    });
  });
}
