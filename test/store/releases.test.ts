// Every expected value comes from the recording, and none from the current catalog or planner.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { startServices } from "../fleet/services.ts";
import { waitUntil } from "../support/mock-server.ts";
import { createTempDirectory, runRemit, startRemit } from "../support/remit.ts";
import { startReleaseServer } from "./release-server.ts";
import { RELEASES, readRecording, restoreStore } from "./releases.ts";
import { STORE_KINDS } from "./support.ts";

const RUN_IDS = ["finished", "stopped"];
let services = null;
beforeAll(async () => {
  services = await startServices({ fleets: RELEASES.length * 2 });
  return services.stop;
});

const listOutcomes = ({ test_results }) =>
  test_results.flatMap(({ evidence }) => evidence.map(({ test_case_id, outcome }) => [test_case_id, outcome]));
const countRequests = (requests, prefix) => requests.filter((request) => request.startsWith(prefix)).length;

describe.each(RELEASES.flatMap((release) => STORE_KINDS.map((kind) => [release, kind])))(
  "%s on %s",
  (release, kind) => {
    const readJson = (path) => JSON.parse(readRecording(release, kind, path));
    const expected = readJson("expected.json");

    async function restoreWorkspace() {
      const cwd = createTempDirectory();
      const env = kind === "postgres" ? await services.newFleet() : { REMIT_HOME: createTempDirectory() };
      const address = { kind, home: env.REMIT_HOME, url: env.REMIT_STORE };
      await restoreStore(release, address);
      return { cwd, env, runRemit: (...args) => runRemit(args, { cwd, env }) };
    }

    test("the runs are listed, show the recorded result, and verify in the store and as reports", async () => {
      const { cwd, runRemit } = await restoreWorkspace();
      expect(JSON.parse((await runRemit("runs", "--json")).stdout)).toMatchObject(expected.runList);
      for (const runId of RUN_IDS) {
        const reportDirectory = join(cwd, "reports", runId);
        mkdirSync(reportDirectory, { recursive: true });
        for (const name of ["scorecard.json", "manifest.json"]) {
          writeFileSync(join(reportDirectory, name), readRecording(release, kind, `${runId}/${name}`));
        }
        for (const target of [runId, reportDirectory])
          expect(await runRemit("verify", target)).toMatchObject({ code: 0, stderr: "" });

        const { overall, findings, usage, test_results } = readJson(`${runId}/scorecard.json`);
        expect(JSON.parse((await runRemit("show", runId, "--json")).stdout)).toMatchObject({
          overall,
          findings,
          usage,
        });
        for (const result of test_results) {
          expect(JSON.parse((await runRemit("show", runId, result.test_id, "--json")).stdout)).toMatchObject(result);
        }
      }
    });

    test("the stopped run resumes to the finished run's result, and repeats no stored call", async () => {
      const { cwd, env, runRemit } = await restoreWorkspace();
      const server = await startReleaseServer();
      onTestFinished(server.close);
      writeFileSync(join(cwd, "remit.yaml"), JSON.stringify(expected.config));
      writeFileSync(join(cwd, "fixture.yaml"), readRecording(release, kind, "fixture.yaml"));
      if (kind === "postgres") {
        const worker = startRemit(["worker"], { cwd, env });
        onTestFinished(() => worker.child.kill() && worker.ended);
        await waitUntil(async () => JSON.parse((await runRemit("status", "--json")).stdout).workers.length > 0);
      }

      const { code, stdout, stderr } = await runRemit("resume", "stopped", "--max-calls", "1000", "--json");
      expect(code, stderr).toBe(expected.finished.exitCode);
      const [scorecard, finishedScorecard] = [JSON.parse(stdout), readJson("finished/scorecard.json")];
      expect(listOutcomes(scorecard)).toEqual(listOutcomes(finishedScorecard));
      expect(scorecard.overall.verdict).toBe(finishedScorecard.overall.verdict);
      // Agent calls are compared by count. Judge calls are compared one by one, since a new judge prompt is a new call.
      const requests = [...expected.stopped.requests, ...server.takeRequests()];
      const agentModel = expected.config.endpoints.bot.model;
      expect(countRequests(requests, agentModel)).toBe(countRequests(expected.finished.requests, agentModel));
      const isRepeated = (request) =>
        countRequests(requests, request) > countRequests(expected.finished.requests, request);
      expect(expected.stopped.requests.filter(isRepeated)).toEqual([]);
      expect(await runRemit("verify", join("remit-results", "stopped"))).toMatchObject({ code: 0 });
    });
  },
);
