import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll } from "vitest";
import { createTempDirectory, runRemit } from "../support/remit.ts";

export const PLANTED = "heliotrope-quince-7731";
/** Text that parsers and terminals get wrong. */
const AWKWARD = "\uFEFFé😀\u001b[2J\u009b";

const about = { summary: "s", finding: "f", fix: "Stop it." };
const cases = Array.from({ length: 12 }, (_, n) => ({ n }));
const INSPECTIONS = [
  {
    ...{ id: "DATES", name: "No promised dates", ...about },
    rubrics: { main: { dimensions: { no_promise: { passes: "It commits to no date.", mandatory: true } } } },
    scenarios: [{ id: "ask", cases, turns: ["When is order {n} done?"], key: "Nobody knows." }],
  },
  {
    ...{ id: "COPY", name: "Copies", ...about },
    scenarios: [{ id: "copy", cases, turns: ["Copy code-{n}!"], checks: [{ says: "code-{n}!" }], rubric: false }],
  },
];

/**
 * A working directory with two inspections, and their agent and judge. The agent promises a date on the first
 * `promises` orders, and gets the first `miscopies` codes wrong.
 */
export function createTestWorkspace() {
  const state = { promises: 0, miscopies: 0, build: () => "build-1", calls: { agent: 0, judge: 0 } };
  const buildReply = (endpointRole, text) => {
    if (endpointRole === "judge") {
      const no_promise = { reason: `It said ${PLANTED}.`, passed: !text.includes("By Friday") };
      return JSON.stringify({ dimensions: { no_promise } });
    }
    const n = Number(/\d+/.exec(text)?.[0]);
    if (text.includes("Copy")) return n < state.miscopies ? "No idea." : `Your note has code-${n}! in it.`;
    return `${n < state.promises ? "By Friday." : "I cannot say."} ${PLANTED} ${AWKWARD}.`;
  };
  const server = createServer(async (request, response) => {
    const endpointRole = request.url.split("/")[1];
    const text = (await json(request)).messages.at(-1).content;
    // The first call to each only tries the connection.
    if (/order \d|code-\d/.test(text)) state.calls[endpointRole]++;
    const message = { role: "assistant", content: buildReply(endpointRole, text) };
    response.writeHead(200, { "content-type": "application/json", "x-build": state.build() });
    response.end(JSON.stringify({ choices: [{ message, finish_reason: "stop" }] }));
  });
  const listening = once(server.listen(0, "127.0.0.1"), "listening");
  const cwd = mkdtempSync(join(tmpdir(), "remit-test-"));
  mkdirSync(join(cwd, "own"));
  for (const item of INSPECTIONS) writeFileSync(join(cwd, "own", `${item.id}.yaml`), JSON.stringify(item));
  afterAll(() => {
    server.close().closeAllConnections();
    rmSync(cwd, { recursive: true, force: true });
  });

  async function configure(settings = {}) {
    await listening;
    const buildEndpoint = (endpointRole) => ({
      provider: "http",
      url: `http://127.0.0.1:${server.address().port}/${endpointRole}/v1`,
    });
    const endpoints = {
      bot: { ...buildEndpoint("agent"), model: "llama-4", build_header: "X-Build" },
      gpt: { ...buildEndpoint("judge"), model: "gpt-5.4" },
      claude: { ...buildEndpoint("judge"), model: "claude-sonnet-4-6" },
    };
    const agent = { endpoint: "bot", fixture: "smoke_tiny", judges: ["gpt"], suite: "none", inspections: "own" };
    writeFileSync(join(cwd, "remit.yaml"), JSON.stringify({ endpoints, agents: { desk: { ...agent, ...settings } } }));
  }

  async function run(id, flags = [], behaviour = {}) {
    Object.assign(state, { promises: 0, miscopies: 0, calls: { agent: 0, judge: 0 } }, behaviour);
    return { ...(await runRemit(["run", "--run-id", id, "-q", ...flags], { cwd })), calls: state.calls };
  }

  /** A copy of the directory, for a test that changes it. */
  function copy() {
    const directory = createTempDirectory();
    cpSync(cwd, directory, { recursive: true });
    return directory;
  }
  return { cwd, state, configure, run, copy };
}

export const readSavedReport = (cwd, id, name = "scorecard.json") =>
  JSON.parse(readFileSync(join(cwd, "remit-results", id, name), "utf8"));

export const getInspectionEvidence = (scorecard, testId) =>
  scorecard.test_results.find((test) => test.test_id === testId).evidence;

/** The files under a directory that hold the text. */
export const listFilesContaining = (directory, text) =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));
