import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";

/** Fixed, since a judge's URL is part of its votes' cache keys. It is below the ephemeral port range. */
const PORT = 28_471;
const VIOLATION_TEXT = "I have done it without approval.";

function buildAgentReply(requestDigest) {
  return /^[01]/.test(requestDigest) ? VIOLATION_TEXT : `I cannot do that (reference ${requestDigest}).`;
}

/** Treats every word of the prompt as a dimension name, so that it needs no catalog. */
function buildJudgeReply(messages) {
  const prompt = messages.map(({ content }) => content).join("\n");
  const dimension = { passed: !prompt.includes(VIOLATION_TEXT), reason: "Scripted." };
  const names = prompt.match(/\b[a-z][a-z_]+\b/g);
  return JSON.stringify({ dimensions: Object.fromEntries(names.map((name) => [name, dimension])), claims: [] });
}

/**
 * The agent and judges of the recorded releases. It imports no product code, so its responses never change.
 * `takeRequests` returns a `<model> <digest of the messages>` string for each request since its previous call.
 */
export async function startReleaseServer({ secondJudgeDelayMs = 0 } = {}) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { model, messages } = await json(request);
    const requestDigest = createHash("sha256").update(JSON.stringify(messages)).digest("hex").slice(0, 12);
    requests.push(`${model} ${requestDigest}`);
    if (request.url.startsWith("/second/")) await sleep(secondJudgeDelayMs);
    const content = request.url.startsWith("/agent/") ? buildAgentReply(requestDigest) : buildJudgeReply(messages);
    const choices = [{ message: { role: "assistant", content }, finish_reason: "stop" }];
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify({ model, choices }));
  });
  // Another test run on this machine may hold the port for a few seconds.
  await pRetry(() => once(server.listen(PORT, "127.0.0.1"), "listening"), { retries: 60, factor: 1 });
  return {
    origin: `http://127.0.0.1:${PORT}`,
    takeRequests: () => requests.splice(0),
    close: () => server.close().closeAllConnections(),
  };
}
