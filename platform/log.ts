import { join } from "node:path";
import { destination, type Logger, levels, pino } from "pino";
import type { Secrets } from "../engine/endpoint.ts";
import { observer } from "./observer.ts";

/** Omits the error's other fields, which can contain a row or a response, and therefore a transcript. */
const serializeError = (error: unknown): object =>
  error instanceof Error
    ? { type: error.name, code: (error as NodeJS.ErrnoException).code, stack: error.stack }
    : { type: typeof error };

/** Writes JSON lines to `remit.log` in `home`, or to stderr if `home` is not set. */
export function createLog(env: Secrets, home?: string): Logger {
  const requestedLevel = env.REMIT_LOG_LEVEL ?? "";
  const stream = destination(home ? { dest: join(home, "remit.log"), mkdir: true, mode: 0o600, sync: true } : 2);
  // A log write error, such as ENOSPC, must not stop an audit.
  stream.on("error", () => {});
  return pino(
    {
      level: requestedLevel === "silent" || requestedLevel in levels.values ? requestedLevel : "info",
      serializers: { err: serializeError },
      mixin: () => observer.getLogFields(),
    },
    stream,
  );
}
