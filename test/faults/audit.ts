import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { countMatching, sumBy } from "../../engine/collections.ts";
import { createSeededRandom } from "../../engine/random.ts";
import { extractVerdicts } from "../support/mock-server.ts";
import { startRemit } from "../support/remit.ts";
import {
  describeBadExit,
  getReportDirectory,
  killLeakedProcesses,
  listBrokenReports,
  listUnexpectedFiles,
  REPORTS,
  tryOrUndefined,
} from "./checks.ts";
import { createDuplicateCallDetector } from "./duplicate-call-detector.ts";
import { CONCURRENCY } from "./endpoints.ts";
import { TRIGGERS } from "./faults.ts";

const COMMAND_TIMEOUT_MS = 150_000;
const SPARE_RESUMES = 4;
const NO_RUN = /There is no run/;
const BUDGET_SPENT = /budget of \d+ calls is spent/;
const NO_CAP = 1_000_000;

/** Acts as the user of one audit: starts it, and resumes it wherever it stops, while faults are injected. */
export async function runAuditWithFaults(environment, { runId, schedule = [], budget, seed }) {
  const { endpoints, disk, rig: harness, config, repliesByRequest = new Map(), expected, log } = environment;
  const cwd = disk.folder(runId);
  writeFileSync(join(cwd, "remit.yaml"), config);
  const reports = getReportDirectory(cwd, runId);
  const listStoredReplies = () => harness.storedReplies({ cwd, runId });
  const detector = createDuplicateCallDetector(endpoints, repliesByRequest, listStoredReplies);
  const outcome = { injectedFaults: [], problems: [], commands: 0, budgetStops: 0 };
  const recordProblem = (description, items) =>
    items.length > 0 && outcome.problems.push(`${runId}: ${description}: ${items.join(", ")}`);
  const startedAtMs = Date.now();
  let [exists, cap, command, scorecard] = [false, budget, null, null];

  function startCommand() {
    const verb = exists ? ["resume", runId] : ["run", "--agent", "desk", "--run-id", runId];
    // A resume keeps the budget unless it is given another.
    const capped = cap && (!exists || cap === NO_CAP) ? ["--max-calls", String(cap)] : [];
    const started = startRemit([...verb, ...capped, "--json"], {
      cwd,
      env: { ...harness.env, TMPDIR: join(cwd, "tmp") },
    });
    const { child } = started;
    const killTimer = setTimeout(() => child.kill("SIGABRT"), COMMAND_TIMEOUT_MS);
    started.ended.then(() => clearTimeout(killTimer));
    const expectedMessages = [...(exists ? [NO_RUN] : []), ...(budget && cap === budget ? [BUDGET_SPENT] : [])];
    const hasExited = () => child.exitCode !== null || child.signalCode !== null;
    outcome.commands++;
    return {
      ...started,
      hasExited,
      expectedMessages,
      signals: [],
      callsBefore: detector.calls.length,
      timestampMs: Date.now(),
    };
  }

  async function waitForExit() {
    const ending = await command.ended;
    const { code, signal, stdout, stderr } = ending;
    log(
      `  ended with ${signal ?? code} after ${Date.now() - command.timestampMs} ms: ${stderr.trim().split("\n").at(-1)}`,
    );
    const wrong = signal === "SIGABRT" ? "hung" : describeBadExit(ending, command);
    recordProblem(`the command ${wrong}`, wrong ? [stderr] : []);
    recordProblem("processes left", await killLeakedProcesses(cwd));
    recordProblem("broken reports", listBrokenReports(reports));
    await detector.recordStoredReplies();

    const shown = tryOrUndefined(() => JSON.parse(stdout));
    if (cap === budget && detector.countBilled() > budget)
      recordProblem(`over the budget of ${budget}`, [detector.countBilled()]);
    if (cap === budget && BUDGET_SPENT.test(stderr)) {
      outcome.budgetStops++;
      cap = NO_CAP;
    }
    exists = !NO_RUN.test(stderr);
    const settled = shown && !shown.partial && !stdout.match(/"outcome": ?"(error|undecided)"/);
    scorecard = settled && (code === 0 || code === 2) ? shown : null;
    command = null;
  }

  for (const [index, { kind, trigger }] of schedule.entries()) {
    // A stop that comes before the trigger, at the budget for one, puts the fault off to the next command.
    for (let attempt = 0; attempt < 2; attempt++) {
      if (command?.hasExited()) await waitForExit();
      if (scorecard && !command && trigger !== "reports") break;
      command ??= startCommand();
      const random = createSeededRandom(seed, runId, index);
      const context = { ...environment, cwd, runId, reports, detector, command };
      if (await TRIGGERS[trigger](context, random)) {
        await detector.recordStoredReplies();
        log(`  ${kind} at ${trigger}, after ${detector.calls.length} calls`);
        if (!command.hasExited() && (await harness.faults[kind].inject(context, random)))
          outcome.injectedFaults.push({ kind, trigger });
        await detector.recordStoredReplies();
        break;
      }
      await waitForExit();
    }
  }
  if (command) await waitForExit();
  for (let resumes = 0; !scorecard && resumes < SPARE_RESUMES; resumes++) {
    command = startCommand();
    await waitForExit();
  }
  detector.close();

  if (!scorecard) recordProblem("never finished", [`${outcome.commands} commands`]);
  else {
    const written = readdirSync(reports);
    const counted = sumBy(scorecard.usage, ({ calls }) => calls);
    const stored = tryOrUndefined(() => JSON.parse(readFileSync(join(reports, "scorecard.json"), "utf8")));
    if (expected && !isDeepStrictEqual(extractVerdicts(scorecard), expected)) recordProblem("other verdicts", [runId]);
    if (!isDeepStrictEqual(stored, scorecard)) recordProblem("stale report", ["scorecard.json"]);
    if (counted < detector.countBilled()) recordProblem("calls not counted", [detector.countBilled() - counted]);
    recordProblem(
      "missing reports",
      REPORTS.filter((name) => !written.includes(name)),
    );
  }
  const duplicateRequests = detector.calls.filter(({ isDuplicate }) => isDuplicate);
  recordProblem(
    "stored replies requested again",
    duplicateRequests.map(({ endpointRole, timestampMs }) => `${endpointRole} at ${timestampMs - startedAtMs} ms`),
  );
  recordProblem(
    `more than ${CONCURRENCY} calls in flight`,
    detector.calls
      .filter(({ inFlightCount }) => inFlightCount > CONCURRENCY)
      .map(({ endpointRole, timestampMs }) => `${endpointRole} at ${timestampMs - startedAtMs} ms`),
  );
  recordProblem("files left", listUnexpectedFiles(cwd));
  const replies = await listStoredReplies();
  rmSync(cwd, { recursive: true });
  const repeats = countMatching(detector.calls, ({ repeat }) => repeat);
  return {
    ...outcome,
    startUpMs: detector.calls[0]?.timestampMs - startedAtMs,
    readScorecard: scorecard,
    replies,
    calls: detector.calls.length,
    repeats,
    duplicateCalls: duplicateRequests.length,
  };
}
