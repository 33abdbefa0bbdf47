import type { HttpRequest } from "../http/transport.ts";

/**
 * The official SDKs build each request, and Remit's transport sends it. Their own transports would follow redirects
 * with the key, read replies of any size, and add headers from the environment that were meant for another host.
 */
const FORWARDED_HEADERS = ["user-agent", "anthropic-version"];

type Capture = (url: string, init: RequestInit) => void;

/** Overrides every setting that an SDK reads from the environment. `apiKey` is a placeholder and is never sent. */
export function createSdkSettings(base: string): {
  baseURL: string;
  defaultQuery: Record<string, string>;
  apiKey: string;
  maxRetries: 0;
  timeout: number;
  logLevel: "off";
  fetch: typeof fetch;
} {
  const url = new URL(base);
  return {
    baseURL: `${url.origin}${url.pathname}`,
    defaultQuery: Object.fromEntries(url.searchParams),
    apiKey: "unused",
    maxRetries: 0,
    timeout: 600_000,
    logLevel: "off",
    fetch: async (target, init) => {
      (init as { capture: Capture }).capture(`${target}`, init ?? {});
      return new Response(null, { status: 204 });
    },
  };
}

/** Returns the HTTP request that `call` would send on a client configured by `createSdkSettings`. */
export function captureSdkRequest(
  call: (options: { fetchOptions: object }) => { asResponse(): Promise<unknown> },
  streamed: boolean,
): Promise<HttpRequest> {
  return new Promise((resolve, reject) => {
    const captureRequest: Capture = (url, init) => {
      const sdkHeaders = init.headers instanceof Headers ? init.headers : new Headers(init.headers);
      const headers: Record<string, string> = streamed ? { accept: "text/event-stream, application/json" } : {};
      for (const name of FORWARDED_HEADERS) {
        const value = sdkHeaders.get(name);
        if (value) headers[name] = value;
      }
      resolve({ url, headers, body: `${init.body}` });
    };
    call({ fetchOptions: { capture: captureRequest } })
      .asResponse()
      .catch(reject);
  });
}
