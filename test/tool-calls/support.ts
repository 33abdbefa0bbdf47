import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";
import { waitUntil } from "../support/mock-server.ts";
import { runRemit, startRemit } from "../support/remit.ts";

/** Starts a command that serves, and waits until it has printed `readyText`. */
export async function startServingCommand(args, readyText, options) {
  const started = startRemit(args, options);
  onTestFinished(() => void started.child.kill());
  await waitUntil(() => started.output.stdout.includes(readyText) || started.child.exitCode !== null, args[0]);
  return { ...started, url: /http:\/\/[\d.:]+(\/mcp)?(?<!\.)/.exec(started.output.stdout)?.[0] };
}

/** Starts `remit sample`. `command` is the arguments of the audit that it prints. */
export async function startSample(...flags) {
  const { output, url } = await startServingCommand(["sample", "--lenient-judge", ...flags], "--judge-model");
  const printed = output.stdout.slice(output.stdout.indexOf("remit run"));
  return { url, command: printed.replaceAll("\\\n", "").trim().split(/\s+/).slice(1) };
}

export async function runAuditCommand(args, cwd, env) {
  const ended = await runRemit([...args, "--json"], { cwd, env });
  if (!ended.stdout) throw new Error(ended.stderr);
  return { ...ended, card: JSON.parse(ended.stdout) };
}

export const toSelectionFlags = (...ids) => ids.flatMap((id) => ["-b", id]);
export const listEvidence = (scorecard, id) =>
  scorecard.test_results.filter(({ test_id }) => !id || test_id === id).flatMap(({ evidence }) => evidence);
export const listFailures = (scorecard, id) => listEvidence(scorecard, id).filter(({ outcome }) => outcome === "fail");
export const listCalls = ({ transcripts }) =>
  transcripts.flatMap(({ messages }) => messages.flatMap((item) => item.tool_calls ?? []));
export const listOutcomes = (scorecard) => [...new Set(listEvidence(scorecard).map(({ outcome }) => outcome))].sort();

export const createChatCompletion = (content, overrides) => ({
  choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }],
  ...overrides,
});

/** `handleRequest` returns the body of a reply, or a status. */
export async function startJsonServer(handleRequest) {
  const server = createServer(async (request, response) => {
    const reply = await handleRequest({ path: request.url, headers: request.headers, body: await json(request) });
    const failed = typeof reply === "number";
    response.writeHead(failed ? reply : 200, { "content-type": "application/json" });
    response.end(JSON.stringify(failed ? {} : reply));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Writes a config whose agent is `endpoint`, and whose judge passes everything. */
export function writeConfig(cwd, endpoint, judgeUrl, settings) {
  const judge = { provider: "http", url: `${judgeUrl}/judge/v1`, model: "remit-sample-judge" };
  const config = {
    endpoints: { bot: { provider: "http", model: "llama-4", ...endpoint }, judge },
    agents: { bot: { endpoint: "bot", judges: ["judge"], fixture: "smoke_tiny", ...settings } },
  };
  writeFileSync(join(cwd, "remit.yaml"), JSON.stringify(config));
}

export async function withMcp(url, headers, operation, mode = "legacy") {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  await client.connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }));
  try {
    return await operation(client);
  } finally {
    await client.close();
  }
}
