import { readFileSync } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { rootCertificates } from "node:tls";
import { createUnzip } from "node:zlib";
import { type Dispatcher, EnvHttpProxyAgent, request } from "undici";
import type { Endpoint } from "../../engine/endpoint.ts";
import { getErrorMessage } from "../../engine/errors.ts";
import { withDeadline } from "../deadline.ts";
import { createReplyTooLargeError, MAX_REPLY_BYTES } from "../reply-size.ts";
import { CallError } from "../types.ts";

export interface HttpRequest {
  url: string;
  /** Default: POST. */
  method?: "GET" | "POST" | "DELETE";
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: string;
}

export interface HttpResponse {
  status: number;
  getHeader(name: string): string | undefined;
  text: string;
}

/** Sends one request with the endpoint's timeout and size limit. It follows no redirect and resolves for any status. */
export type Post = (httpRequest: HttpRequest, signal: AbortSignal) => Promise<HttpResponse>;

const decoder = new TextDecoder();
const dispatchers = new Map<string, Dispatcher>();

export function createTransport(endpoint: Endpoint): Post {
  const dispatcher = getDispatcher(endpoint.ca_file);
  const maxBytes = endpoint.max_reply_bytes ?? MAX_REPLY_BYTES;
  return ({ url, method = "POST", headers, body }, parentSignal) =>
    withDeadline(endpoint.timeout, parentSignal, async (signal) => {
      try {
        const rawResponse = await request(url, { method, headers, body, signal, dispatcher });
        const getHeader = (name: string): string | undefined => rawResponse.headers[name]?.toString();
        const isGzipped = getHeader("content-encoding") === "gzip";
        const stream = isGzipped ? pipeline(rawResponse.body, createUnzip(), () => {}) : rawResponse.body;
        return { status: rawResponse.statusCode, getHeader, text: await readLimitedText(maxBytes, stream) };
      } catch (error) {
        throw error instanceof CallError ? error : toConnectionError(error, url);
      }
    });
}

async function readLimitedText(maxBytes: number, stream: Readable): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > maxBytes) throw createReplyTooLargeError(maxBytes);
    chunks.push(chunk);
  }
  return decoder.decode(Buffer.concat(chunks));
}

/** Dispatchers are shared per CA file and proxy settings, so that connections are reused across probes. */
function getDispatcher(caFile: string | undefined): Dispatcher {
  const { env } = process;
  const proxies = {
    httpProxy: env.http_proxy ?? env.HTTP_PROXY,
    httpsProxy: env.https_proxy ?? env.HTTPS_PROXY,
    noProxy: env.no_proxy ?? env.NO_PROXY ?? "localhost,127.0.0.1,[::1]",
  };
  const key = JSON.stringify([caFile, proxies]);
  const cached = dispatchers.get(key);
  if (cached) return cached;
  // With HTTP/2, one dropped connection would lose every billed call in flight.
  const tls = { allowH2: false, ...(caFile && { ca: [...rootCertificates, readCaFile(caFile)] }) };
  try {
    // Disables undici's 300 s timeouts, so that only the endpoint's `timeout` applies.
    const options = { ...proxies, connect: tls, requestTls: tls, proxyTls: tls, headersTimeout: 0, bodyTimeout: 0 };
    const dispatcher = new EnvHttpProxyAgent(options);
    dispatchers.set(key, dispatcher);
    return dispatcher;
  } catch {
    throw new CallError("fatal", "HTTP_PROXY or HTTPS_PROXY is not a URL such as http://proxy:3128");
  }
}

function readCaFile(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw new CallError("fatal", `its ca_file cannot be read (${getErrorMessage(error)})`);
  }
}

function toConnectionError(error: unknown, url: string): CallError {
  const code = String((error as { code?: unknown }).code ?? "no code");
  const { host } = new URL(url);
  if (/CERT|UNABLE_TO_(VERIFY|GET)|INVALID_CA/.test(code)) {
    const advice = "For a private authority, set ca_file or NODE_EXTRA_CA_CERTS";
    return new CallError("fatal", `the certificate of ${host} is not trusted (${code}). ${advice}`);
  }
  if (/^(EPROTO$|ERR_SSL_(WRONG_VERSION|PACKET_LENGTH))/.test(code)) {
    return new CallError(
      "fatal",
      `${host} does not speak TLS (${code}). Check whether its URL should start with http://`,
    );
  }
  if (code === "UND_ERR_INVALID_ARG") {
    return new CallError("fatal", "a header's name or value cannot be sent. Check its key and headers");
  }
  const proxyStatus = /^Proxy response \((40[37])\)/.exec(getErrorMessage(error))?.[1];
  if (proxyStatus) return new CallError("fatal", `the proxy refused to connect to ${host} (HTTP ${proxyStatus})`);
  if (code === "ECONNREFUSED")
    return new CallError("unavailable", `nothing listens at ${host}. Check that it is running`);
  return new CallError("unavailable", `the connection to ${host} failed (${code})`);
}
