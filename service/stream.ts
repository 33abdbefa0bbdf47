import { setImmediate as yieldToEventLoop } from "node:timers/promises";

const AUTHORIZE_INTERVAL_MS = 100;
const MAX_BLOCKING_MS = 10;

export interface StreamGuard {
  /** Settles when the client disconnects. */
  closed: Promise<unknown>;
  /** Rejects once the token is revoked or expired. */
  authorize(): Promise<unknown>;
  /** Must destroy the connection, so that a truncated response cannot look complete. */
  abort(error: unknown): void;
}

/** Pulls each chunk after the previous one was sent, so that a slow client does not increase memory use. */
export function createAuthorizedStream(
  chunks: AsyncIterable<string | Buffer>,
  { closed, authorize, abort }: StreamGuard,
): ReadableStream {
  const source = chunks[Symbol.asyncIterator]();
  let isOpen = true;
  void closed.then(() => {
    isOpen = false;
    return source.return?.();
  });
  let [authorizedAtMs, yieldedAtMs] = [performance.now(), performance.now()];

  async function readNextChunk(): Promise<string | Buffer | null> {
    while (isOpen) {
      const { done, value } = await source.next();
      if (done) break;
      if (performance.now() - authorizedAtMs > AUTHORIZE_INTERVAL_MS) {
        await authorize();
        authorizedAtMs = performance.now();
      }
      // With SQLite and a fast client this loop never blocks, so it yields to the event loop explicitly.
      if (performance.now() - yieldedAtMs > MAX_BLOCKING_MS) yieldedAtMs = await yieldToEventLoop(performance.now());
      if (value) return value;
    }
    return null;
  }

  return new ReadableStream(
    {
      async pull(controller) {
        const chunk = await readNextChunk().catch(abort);
        if (chunk) controller.enqueue(Buffer.from(chunk));
        else controller.close();
      },
    },
    { highWaterMark: 0 },
  );
}
