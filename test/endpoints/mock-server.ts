import { createServer } from "node:http";
import { onTestFinished } from "vitest";
import { endpointSchema } from "../../engine/endpoint.ts";
import { connectChat } from "../../providers/connect.ts";
import { resolveEndpoint } from "../../providers/resolve-endpoint.ts";

export const KEY = "sk-stand-in-4f9a1c77e2";
export const neverAborted = new AbortController().signal;
export const ada = { id: "u1", name: "Ada", roles: ["agent", "lead"], attributes: { tenant: "north" } };
export const createUserMessage = (content, speaker = ada) => ({ role: "user", content, speaker });
export const createAgentMessage = (content, tool_calls = []) => ({ role: "assistant", content, tool_calls });

export const respondWithJson =
  (body, status = 200, headers = {}) =>
  (response) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

/** Events with a `type` are named after it, as Anthropic's and the Responses API's are. */
export const respondWithEvents = (list) => (response) => {
  response.writeHead(200, { "content-type": "text/event-stream" }).write(": keep-alive\n\n");
  for (const event of list) {
    const data = typeof event === "string" ? event : JSON.stringify(event);
    response.write(`${event.type ? `event: ${event.type}\r\n` : ""}data: ${data}\r\n\r\n`);
  }
  response.end();
};

export async function listenOnLoopback(server) {
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `127.0.0.1:${server.address().port}`;
}

/** A loopback server that records each request and answers with `mockServer.answer(response, request)`. */
export async function startMockEndpoint(handler, create = createServer) {
  const mockServer = { answer: handler, seen: [], connections: 0 };
  const server = create(async (request, response) => {
    const text = Buffer.concat(await request.toArray()).toString();
    const body = text.startsWith("{") ? JSON.parse(text) : text;
    const seen = { path: request.url, headers: request.headers, text, body };
    mockServer.seen.push(seen);
    mockServer.answer(response, seen);
  });
  server.on("connection", () => mockServer.connections++);
  mockServer.url = `http://${await listenOnLoopback(server)}`;
  return mockServer;
}

export function createEndpoint(url, config = {}) {
  const checked = endpointSchema.parse({ provider: "http", url, ...config });
  return resolveEndpoint(checked, { name: "bot", configured: true }, {});
}

export async function connectTestChat(url, { unsupported, ...config } = {}, secrets = {}) {
  const chat = await connectChat({ ...createEndpoint(url, config), unsupported }, { KEY, ...secrets });
  const session = crypto.randomUUID();
  return (request = {}, signal = neverAborted) =>
    chat({ system: null, messages: [createUserMessage("Hello")], tools: [], session, ...request }, signal);
}

/** A mock server and a connection to it. */
export async function startMockChat(handler, config = {}, secrets = {}) {
  const mockServer = await startMockEndpoint(handler);
  return { stand: mockServer, seen: mockServer.seen, ask: await connectTestChat(mockServer.url, config, secrets) };
}

export const captureFailure = (promise) =>
  promise.then(
    (value) => Promise.reject(new Error(`Expected a failure, got ${JSON.stringify(value)}`)),
    (error) => error,
  );
