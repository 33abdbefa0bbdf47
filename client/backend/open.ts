import type { Context } from "../../config/options.ts";
import { readServiceSettings } from "../../config/service-settings.ts";
import { withStoredRuns, withWorkspace } from "../runs.ts";
import type { RunBackend } from "./backend.ts";
import { toBackend } from "./store-backend.ts";

/** Uses the service if `REMIT_URL` is set, and otherwise the store. Only `createStore` creates a missing SQLite store. */
export async function withBackend<T>(
  context: Context,
  callback: (backend: RunBackend) => Promise<T>,
  { createStore = false }: { createStore?: boolean } = {},
): Promise<T> {
  const settings = readServiceSettings(context);
  if (settings) return callback((await import("./service-backend.ts")).createServiceBackend(settings, context));
  return (createStore ? withWorkspace : withStoredRuns)(context, (workspace) => callback(toBackend(workspace)));
}
