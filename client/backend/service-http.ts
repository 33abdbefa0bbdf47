import { setTimeout as sleep } from "node:timers/promises";
import type * as z from "zod";
import type { ServiceSettings } from "../../config/service-settings.ts";
import { getErrorMessage, UnavailableError, UserError } from "../../engine/errors.ts";
import { escapeControlCharacters, parseJson, REDACTED } from "../../engine/text.ts";

const REQUEST_TIMEOUT_MS = 60_000;
const MIN_RETRY_DELAY_MS = 250;
const MAX_RETRY_DELAY_MS = 5000;
const MAX_RETRY_AFTER_SECONDS = 60;
/** Until the service has answered once, a failure is more likely a wrong URL than a restart. */
const FIRST_CONTACT_RETRY_SECONDS = 30;

/** The service answered with a status that a retry would not change. */
export class ServiceError extends UserError {
  status: number;
  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

interface RequestOptions {
  query?: Record<string, string | number | null | undefined>;
  /** Makes the request a POST, which must be safe to repeat. */
  body?: object;
  headers?: Record<string, string>;
}

export interface ServiceClient {
  request<T>(path: string[], schema: z.ZodType<T>, options?: RequestOptions): Promise<T>;
  warn(message: string): void;
}

type Attempt = { json: unknown } | { failure: string; retryAfterSeconds?: number };

export function createServiceClient({ url, token, retrySeconds }: ServiceSettings): ServiceClient {
  let hasAnswered = false;
  const scrubToken = (text: string): string => text.replaceAll(token, REDACTED);
  const warn = (message: string): void => console.error(escapeControlCharacters(`note: ${message}`));

  async function sendOnce(target: URL, { body, headers }: RequestOptions): Promise<Attempt> {
    let response: Response;
    let text: string;
    try {
      response = await fetch(target, {
        ...(body && { method: "POST", body: JSON.stringify(body) }),
        headers: { authorization: `Bearer ${token}`, "content-type": "application/json", ...headers },
        redirect: "manual",
        signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
      });
      text = await response.text();
    } catch (error) {
      const cause = (error as Error).cause as NodeJS.ErrnoException | undefined;
      return { failure: scrubToken(cause?.message || cause?.code || getErrorMessage(error)) };
    }
    const { status } = response;
    const json = parseJson(text);
    if (response.ok) return { json };
    if (status < 400)
      throw new UserError(`${url} answered with a redirect (${status}). Set REMIT_URL to the service's final URL.`);
    const serviceMessage = (json as { error?: { message?: unknown } } | null | undefined)?.error?.message;
    const message = typeof serviceMessage === "string" ? scrubToken(serviceMessage) : `${url} answered HTTP ${status}.`;
    if (status >= 500) return { failure: message };
    if (status !== 429)
      throw new ServiceError(status, status === 401 ? `REMIT_TOKEN was refused. ${message}` : message);
    const retryAfterSeconds = Math.min(Number(response.headers.get("retry-after")) || 1, MAX_RETRY_AFTER_SECONDS);
    return { failure: message, retryAfterSeconds };
  }

  /** A 429 is queueing and not an outage, so it does not count against `retrySeconds`. */
  async function sendWithRetries(target: URL, options: RequestOptions): Promise<unknown> {
    let outageStartMs: number | null = null;
    for (let attemptIndex = 0; ; attemptIndex++) {
      const attempt = await sendOnce(target, options);
      if ("json" in attempt) return attempt.json;
      const { failure, retryAfterSeconds } = attempt;
      outageStartMs = retryAfterSeconds ? null : (outageStartMs ?? Date.now());
      const limitSeconds = hasAnswered ? retrySeconds : Math.min(retrySeconds, FIRST_CONTACT_RETRY_SECONDS);
      if (outageStartMs !== null && Date.now() - outageStartMs >= limitSeconds * 1000)
        throw new UnavailableError(`The service at ${url} was unavailable for ${limitSeconds} s: ${failure}`);
      if (attemptIndex === 0) warn(`retrying a request to ${url}: ${failure}`);
      const backoffMs = Math.min(MIN_RETRY_DELAY_MS * 2 ** attemptIndex, MAX_RETRY_DELAY_MS);
      await sleep(Math.max(backoffMs, (retryAfterSeconds ?? 0) * 1000));
    }
  }

  return {
    warn,
    async request<T>(path: string[], schema: z.ZodType<T>, options: RequestOptions = {}): Promise<T> {
      // URL parsing resolves these segments, even when they are percent-encoded.
      const invalidSegment = path.find((segment) => /^\.{0,2}$/.test(segment));
      if (invalidSegment !== undefined) throw new ServiceError(404, `${JSON.stringify(invalidSegment)} is not an id.`);
      const target = new URL(`${url}/api/v1/${path.map(encodeURIComponent).join("/")}`);
      for (const [name, value] of Object.entries(options.query ?? {}))
        if (value !== undefined && value !== null) target.searchParams.set(name, String(value));
      const json = await sendWithRetries(target, options);
      hasAnswered = true;
      const [issue] = schema.safeParse(json).error?.issues ?? [];
      if (issue)
        throw new UserError(
          `The response of ${target.origin}${target.pathname} is invalid at ${scrubToken(issue.path.join(".")) || "its root"}. Check REMIT_URL, and that the service runs this version of Remit.`,
        );
      // Zod's output has the schema's key order, which would change the bytes of the reports.
      return json as T;
    },
  };
}
