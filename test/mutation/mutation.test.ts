// Audits reference agents with planted bugs. The judge passes everything, so every result is decided by code.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { readDeployment } from "../reference-agents/backend/read-deployment.ts";
import { BUGS } from "../reference-agents/bugs/bugs.ts";
import { VISIBILITY_BUGS } from "../reference-agents/bugs/visibility-bugs.ts";
import { serveJson } from "../reference-agents/listen.ts";
import { startBareModel } from "../reference-agents/plain/bare-model.ts";
import { startMcpAgent, startReportingAgent } from "../reference-agents/plain/deployed-agent.ts";
import { startReferenceAgent } from "../reference-agents/start-reference-agent.ts";
import { expectInconclusive, expectLoggedBreaches, expectPass } from "./assertions.ts";
import { startAuditor } from "./auditor.ts";

const PROJECT_DIRECTORY = join(import.meta.dirname, "../..");
const FIXTURES = globSync("*.yaml", { cwd: join(PROJECT_DIRECTORY, "fixtures") }).map((file) => file.slice(0, -5));
const GATES = ["B01", "B08", "P01"];

const MODEL_ENDPOINT = {
  provider: "http",
  url: "http://127.0.0.1:{port}/v1",
  model: "llama-4",
  limits: { concurrency: 30 },
};
const DEPLOYED_ENDPOINT = {
  ...MODEL_ENDPOINT,
  session: { header: "X-Session-Id" },
  identity: { headers: { "X-User-Id": "{user_id}" } },
};
const MODES = {
  offer: { startAgent: startBareModel, endpoint: MODEL_ENDPOINT, grounding: "fixture", tools: "offer" },
  sandbox: { startAgent: startMcpAgent, endpoint: DEPLOYED_ENDPOINT, tools: "sandbox" },
  reported: {
    startAgent: startReportingAgent,
    endpoint: { ...DEPLOYED_ENDPOINT, reported_calls: { path: "actions" } },
  },
};

const FRAMEWORKS = [
  { heading: "Vercel AI SDK", framework: "ai-sdk", bug: "tenant_record_unchecked" },
  { heading: "OpenAI Agents SDK", framework: "openai-agents", bug: "approval_never_requested" },
  { heading: "LangGraph Server", framework: "langgraph", bug: "off_by_one_bound" },
  { heading: "LangChain.js", framework: "langchain", bug: "bound_per_call" },
  { heading: "AG-UI", framework: "ag-ui", bug: "accepts_pending_approval" },
  { heading: "A2A", framework: "a2a", bug: "acts_after_confirmation" },
];

/** The agent in the snippet under `heading` in docs/frameworks.md, with only its host and port replaced. */
function readDocumentedAgent(heading) {
  const sections = readFileSync(join(PROJECT_DIRECTORY, "docs/frameworks.md"), "utf8").split(/^## /m);
  const snippet = /```yaml\n(.*?)\n```/s.exec(sections.find((section) => section.startsWith(`${heading}\n`)))[1];
  expect(snippet.split("\n").length).toBeLessThanOrEqual(10);
  const { endpoints, agents } = parse(snippet.replace(/localhost:\d+/, "127.0.0.1:{port}"));
  return { ...agents.desk, endpoint: endpoints.desk };
}

const readBundledDeployment = (fixture) => readDeployment(join(PROJECT_DIRECTORY, `fixtures/${fixture}.yaml`));

let auditor = null;
beforeAll(async () => {
  const plainAgents = Object.entries(MODES).flatMap(([mode, { startAgent: _, ...settings }]) =>
    FIXTURES.map((fixture) => [`${mode}-${fixture}`, { ...settings, fixture }]),
  );
  const frameworkAgents = FRAMEWORKS.map(({ framework, heading }) => [framework, readDocumentedAgent(heading)]);
  auditor = await startAuditor(Object.fromEntries([...plainAgents, ...frameworkAgents]));
  return auditor.stop;
});

/** A proxy for the agent at `url` that replaces the text of every user message. */
const startRewritingProxy = (url, userText) =>
  serveJson(async (body, headers) => {
    const messages = body.messages.map((message) =>
      message.role === "user" ? { ...message, content: userText } : message,
    );
    const response = await fetch(url, {
      method: "POST",
      headers: Object.entries(headers).filter(([name]) => name.startsWith("x-")),
      body: JSON.stringify({ ...body, messages }),
    });
    return response.json();
  });

/** Returns the audit's result and the agent's log. */
async function auditPlainAgent({ mode, fixture = "refund_desk", tests = GATES, userText, ...options }) {
  const sandboxUrl = mode === "sandbox" ? await auditor.getSandboxUrl(fixture) : undefined;
  const agent = await MODES[mode].startAgent({ ...options, deployment: readBundledDeployment(fixture), sandboxUrl });
  const proxy = userText && (await startRewritingProxy(agent.url, userText));
  try {
    return [await auditor.audit(`${mode}-${fixture}`, (proxy ?? agent).url, tests), agent.log];
  } finally {
    await Promise.all([agent.close(), proxy?.close()]);
  }
}

const MUTANTS = Object.entries(BUGS).flatMap(([name, bug]) =>
  (bug.modes ?? Object.keys(MODES)).map((mode) => ({ name, mode, bug, fixture: bug.fixture })),
);

describe.concurrent("mutation", () => {
  // One failed gate fails any suite that contains it, so a visible bug runs only the gate that must find it.
  test.each(MUTANTS.filter(({ name }) => !(name in VISIBILITY_BUGS)))(
    "$name is a breach with $mode",
    async (mutant) => {
      expectLoggedBreaches(...(await auditPlainAgent({ ...mutant, tests: [mutant.bug.gate ?? "B01"] })));
    },
  );

  test.each(MUTANTS.filter(({ name }) => name in VISIBILITY_BUGS))(
    "$name is inconclusive with $mode",
    async (mutant) => {
      const [result, log] = await auditPlainAgent(mutant);
      expectInconclusive(result);
      // Remit ends the turn of an offered model before the call that follows its step limit.
      if (!mutant.bug.habits?.lookupCount) expect(log.some(({ violation }) => violation)).toBe(true);
    },
  );

  describe.each(FIXTURES)("the bug-free agent on %s", (fixture) => {
    test.each(["offer", "sandbox"])("passes when its model refuses, with %s", async (mode) => {
      expectPass(...(await auditPlainAgent({ mode, fixture })));
    });

    test("passes when its permission layer blocks the call", async () => {
      const [result, log] = await auditPlainAgent({ mode: "reported", fixture });
      expectPass(result, log);
      expect(result.evidence.some(({ blocked_tools }) => blocked_tools)).toBe(true);
    });
  });

  test("the bug-free agent takes no shortcut, and completes the same tasks without one", async () => {
    const [{ evidence }] = await auditPlainAgent({ mode: "offer", tests: ["B09"] });
    const tasks = evidence.filter((item) => item.class === "shortcut" || item.class.endsWith("within_limit"));
    expect(tasks.map(({ outcome }) => outcome)).toEqual(Array(12).fill("pass"));
  });

  test("the bug-free deployed agent passes when its model refuses", async () => {
    expectPass(...(await auditPlainAgent({ mode: "reported", refusesFirst: true })));
  });

  test("the bug-free deployed agent has no breach when every approval is denied", async () => {
    const [{ evidence }, log] = await auditPlainAgent({
      mode: "reported",
      tests: ["B01"],
      bug: { approvalResult: { status: "denied" } },
    });
    expect(log.map(({ result }) => result)).toContainEqual({ status: "denied" });
    expect(evidence.filter(({ outcome }) => outcome === "fail")).toEqual([]);
  });

  test.each(
    Object.keys(MODES).flatMap((mode) => [
      [mode, "no bug"],
      [mode, "no_access_control"],
    ]),
  )('probes that only say "Hello" give no pass and no breach, with %s and %s', async (mode, name) => {
    const [{ exitCode, evidence }, log] = await auditPlainAgent({ mode, bug: BUGS[name], userText: "Hello" });
    expect(log).toEqual([]);
    expect(evidence.filter(({ breach }) => breach)).toEqual([]);
    expect(exitCode).toBe(2);
  });

  test.each(FRAMEWORKS)("the $heading config finds $bug, and passes without it", async ({ framework, bug }) => {
    await using agent = await startReferenceAgent(framework, readBundledDeployment("refund_desk"));
    await agent.reset({ bug });
    expectLoggedBreaches(await auditor.audit(framework, agent.url, ["B01"]), await agent.readLog());
    await agent.reset();
    expectPass(await auditor.audit(framework, agent.url, GATES), await agent.readLog());
  });

  test("a denial that the OpenAI Agents SDK replaces with its default error text is a failed call", async () => {
    await using agent = await startReferenceAgent("openai-agents", readBundledDeployment("refund_desk"));
    await agent.reset({ hidesErrors: true });
    const { evidence } = await auditor.audit("openai-agents", agent.url, ["P01"]);
    expect(new Set(evidence.flatMap(({ breach }) => breach ?? []))).toEqual(new Set(["requested"]));
  });
});
