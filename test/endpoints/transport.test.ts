import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import {
  captureFailure,
  connectTestChat,
  listenOnLoopback,
  respondWithJson,
  startMockChat,
  startMockEndpoint,
} from "./mock-server.ts";
import { createCompletion } from "./wire-formats.ts";

const hi = respondWithJson(createCompletion({ content: "Hi" }));
afterEach(() => vi.unstubAllEnvs());

test.each([
  ["http", "/v1/", "/v1/chat/completions"],
  ["http", "/v1/chat/completions/", "/v1/chat/completions"],
  ["http", "/v1?team=cx", "/v1/chat/completions?team=cx"],
  ["azure", "/openai/v1/", "/openai/v1/chat/completions"],
  [
    "azure",
    "/openai/deployments/d/chat/completions?api-version=9",
    "/openai/deployments/d/chat/completions?api-version=9",
  ],
  ["anthropic", "/v1", "/v1/messages"],
  ["anthropic", "/gateway/v1/messages", "/gateway/v1/messages"],
  ["responses", "/v1/responses", "/v1/responses"],
  ["langchain", "/chain/invoke", "/chain/invoke"],
  ["a2a", "/rpc/", "/rpc/"],
])("%s at %s posts to %s", async (provider, base, path) => {
  const mockServer = await startMockEndpoint(respondWithJson({}, 500));
  await captureFailure((await connectTestChat(mockServer.url + base, { provider }))());
  expect(mockServer.seen[0].path).toBe(path);
});

test.each([
  ["headers", () => {}],
  ["the rest of the body", (response) => response.write('{"choices":')],
])("the timeout covers the wait for %s", async (_name, answer) => {
  const { ask } = await startMockChat(answer, { timeout: 0.15 });
  expect((await captureFailure(ask())).kind).toBe("timeout");
});

test("stopping throws the signal's reason and closes the connection", async () => {
  const stop = new AbortController();
  const reason = new Error("Stopped");
  let closed = false;
  const { ask } = await startMockChat((response) => {
    response.on("close", () => {
      closed = true;
    });
    stop.abort(reason);
  });
  expect(await captureFailure(ask({}, stop.signal))).toBe(reason);
  await vi.waitUntil(() => closed, 20_000);
});

test("a connection cut in mid-body is an outage", async () => {
  const { ask } = await startMockChat((response) => response.write('{"choices":', () => response.destroy()));
  expect((await captureFailure(ask())).kind).toBe("unavailable");
});

test("an endless reply is cut off while it is read, and the next call works", async () => {
  const writeForever = (response) => response.write("x".repeat(65_536), (error) => error || writeForever(response));
  const { ask, stand: mockServer } = await startMockChat(writeForever);
  expect(await captureFailure(ask())).toMatchObject({
    kind: "rejected",
    message: expect.stringContaining("8388608 bytes"),
  });
  mockServer.answer = hi;
  expect((await ask()).message.content).toBe("Hi");
});

test("the size limit counts bytes after decompression", async () => {
  const respondGzipped = (content) => (response) =>
    response
      .writeHead(200, { "content-encoding": "gzip" })
      .end(gzipSync(JSON.stringify(createCompletion({ content }))));
  const { ask, stand: mockServer } = await startMockChat(respondGzipped("Hi"), { max_reply_bytes: 5000 });
  expect((await ask()).message.content).toBe("Hi");
  mockServer.answer = respondGzipped("x".repeat(100_000));
  expect((await captureFailure(ask())).kind).toBe("rejected");
});

test("connections are kept alive, even across connects", async () => {
  const mockServer = await startMockEndpoint(hi);
  for (let call = 0; call < 20; call++) await (await connectTestChat(mockServer.url))();
  expect(mockServer.connections).toBeLessThan(5);
});

async function startTlsServer() {
  const directory = mkdtempSync(join(tmpdir(), "remit-ca-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const [key, cert] = [join(directory, "key.pem"), join(directory, "cert.pem")];
  const flags = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=stand-in".split(" ");
  execFileSync("openssl", [...flags, "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", cert], {
    stdio: "pipe",
  });
  const mockServer = await startMockEndpoint(hi, (handle) =>
    createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, handle),
  );
  return { url: mockServer.url.replace("http:", "https:"), cert, seen: mockServer.seen };
}

test("a private authority is trusted only when named", async () => {
  const { url, cert, seen } = await startTlsServer();
  expect(await captureFailure((await connectTestChat(url))())).toMatchObject({
    kind: "fatal",
    message: expect.stringMatching(/SELF_SIGNED.*ca_file/),
  });
  expect(seen).toEqual([]);
  expect((await (await connectTestChat(url, { ca_file: cert }))()).message.content).toBe("Hi");
});

test("HTTPS_PROXY and NO_PROXY are honoured, and loopback goes direct by default", async () => {
  const { url, cert } = await startTlsServer();
  let tunnels = 0;
  const proxy = createServer().on("connect", (_request, socket) => {
    tunnels++;
    const onward = connect(new URL(url).port, "127.0.0.1", () => socket.write("HTTP/1.1 200 OK\r\n\r\n"));
    for (const end of [socket, onward]) end.on("error", () => {});
    socket.pipe(onward).pipe(socket);
  });
  for (const name of ["https_proxy", "no_proxy"]) vi.stubEnv(name, undefined);
  vi.stubEnv("HTTPS_PROXY", `http://${await listenOnLoopback(proxy)}`);
  const listTunnels = async (noProxy) => {
    vi.stubEnv("NO_PROXY", noProxy);
    await (await connectTestChat(url, { ca_file: cert }))();
    return tunnels;
  };
  expect([await listTunnels(undefined), await listTunnels("127.0.0.1"), await listTunnels(".corp")]).toEqual([0, 0, 1]);
});
