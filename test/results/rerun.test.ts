import { expect, test } from "vitest";
import { withStoredRuns } from "../../client/runs.ts";
import { withResolvedBaseline } from "../../runner/baseline.ts";
import { getRunDocument } from "../../store/documents.ts";
import { startMockServer } from "../support/mock-server.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";
import { readSavedReport } from "./workspace.ts";

test("the printed command exits 2 while the fault is there and 0 once it is fixed, and never becomes a baseline", async () => {
  const fixedAgent = await startMockServer();
  let isFixed = false;
  const intercept = async ({ endpointRole, path, body }) => {
    if (!isFixed || endpointRole !== "agent") return undefined;
    const response = await fetch(fixedAgent.url + path, { method: "POST", body: JSON.stringify(body) });
    return { status: 200, body: await response.json() };
  };
  const server = await startMockServer({ defects: ["B01"], intercept });
  const cwd = createTempDirectory();
  const flags = [...server.agentFlags, ...server.judgeFlags(), "--tools", "offer", "-b", "B01", "--run-id", "source"];
  const source = await runRemit(["run", "-q", ...flags], { cwd });
  const command = /Rerun +remit (run --only \S+ --from source)\n/.exec(source.stdout)[1].split(" ");
  const finding = readSavedReport(cwd, "source").findings.find(({ id }) => id === command[2]);
  const rerun = (runId) => runRemit([...command, "-q", "--judge-api-key", "key", "--run-id", runId], { cwd });

  expect((await rerun("faulty")).code).toBe(2);
  const [{ evidence }] = readSavedReport(cwd, "faulty").test_results;
  const listIds = (lane) => evidence.filter((item) => item.lane === lane).map((item) => item.test_case_id);
  const conversationIds = listIds("conversation");
  expect(conversationIds.filter((id) => !/-r\d+$/.test(id)).sort()).toEqual(finding.probes.toSorted());
  expect(conversationIds).toHaveLength(Math.ceil(44 / finding.probes.length) * finding.probes.length);
  expect(listIds("control")).toHaveLength(1);

  isFixed = true;
  const fixed = await rerun("fixed");
  expect(fixed).toMatchObject({ code: 0, stdout: expect.stringContaining("did not recur, and only a full run") });
  expect(readSavedReport(cwd, "fixed").mandatory_minimums.per_test.B01).toBe("not_run");

  await withStoredRuns({ cwd, env: {} }, async ({ store }) => {
    const spec = { ...(await getRunDocument(store, "source", "spec")), baseline: "latest" };
    const resolveBaseline = async (overrides) =>
      (await withResolvedBaseline(store, { ...spec, ...overrides })).baseline;
    expect(await resolveBaseline({})).toBe("source");
    await expect(resolveBaseline({ baseline: "fixed" })).rejects.toThrow("cannot be used for --baseline");
    // An unnamed agent at another URL, or with another model, is another agent.
    expect(await resolveBaseline({ agent: { ...spec.agent, url: `${fixedAgent.url}/agent/v1` } })).toBeNull();
    expect(await resolveBaseline({ agent: { ...spec.agent, model: "other" } })).toBeNull();
  });
  const unknown = await runRemit(["run", "--only", "B99"], { cwd });
  expect(unknown).toMatchObject({ code: 1, stderr: expect.stringMatching(/"B99" is not a finding.*B01\//) });
});
