import { isFleet, openControl } from "../../client/control.ts";
import { loadExportSettings } from "../../client/export/scope.ts";
import { getProcessContext, withWorkspace } from "../../client/runs.ts";
import { UserError } from "../../engine/errors.ts";
import { createLog } from "../../platform/log.ts";
import { withCapacity } from "../../service/capacity.ts";
import { loadOidcSettings } from "../../service/oidc/settings.ts";
import { startServer } from "../../service/server.ts";
import type { Store } from "../../store/store.ts";
import { createFirstToken, getTokenState, listTokens } from "../../store/tokens.ts";
import { printLines, printToStderr } from "../print.ts";

export interface ServeFlags {
  config?: string;
  oidc?: string;
  host: string;
  port: number;
  rateLimit: number;
  startLimit: number;
}

async function buildTokenNotice(store: Store, canPrintSecret: boolean): Promise<string[]> {
  const firstToken = canPrintSecret && (await createFirstToken(store));
  if (firstToken)
    return ["This token may read and run every audit. It is shown only this once:", "", `  ${firstToken.secret}`, ""];
  const tokens = await listTokens(store);
  if (tokens.length === 0) return ["There is no token yet. `remit token create NAME --run` makes one."];
  const hasActiveToken = tokens.some((token) => getTokenState(token) === "active");
  return hasActiveToken ? [] : ["Every token is revoked or expired. `remit token create NAME` makes another."];
}

/** Resolves on the first SIGINT or SIGTERM. The second exits immediately with code 130. */
function waitForSignal(): Promise<void> {
  return new Promise((resolve) => {
    let isStopRequested = false;
    const onSignal = (): void => {
      if (isStopRequested) process.exit(130);
      isStopRequested = true;
      resolve();
    };
    process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  });
}

export async function serveCommand({
  config,
  oidc: oidcPath,
  host,
  port,
  rateLimit,
  startLimit,
}: ServeFlags): Promise<void> {
  // Node binds an empty host, as from an unset shell variable, to all interfaces.
  if (!host.trim()) throw new UserError("--host is empty. Omit it for loopback, or pass an address.");
  const signalled = waitForSignal();
  await withWorkspace(getProcessContext(), async (workspace) => {
    const { store, env } = workspace;
    const oidc = oidcPath === undefined ? undefined : loadOidcSettings(oidcPath, env);
    const log = createLog(env);
    const baseControl = await openControl(workspace, { config, warn: (message) => log.warn(message) });
    const control = isFleet(workspace) ? baseControl : withCapacity(baseControl, store);
    try {
      const limits = { requests: rateLimit, starts: startLimit };
      const server = await startServer(
        { store, control, limits, log, oidc, loadExportSettings: () => loadExportSettings(workspace, config) },
        host,
        port,
      );
      try {
        if (!server.loopback)
          printToStderr("This is plain HTTP beyond loopback. Tokens and transcripts need a TLS proxy.");
        const scopeDescription = isFleet(workspace) ? "the fleet" : "this directory's audits";
        // The stdout of a shared service is usually captured in a log, which must not contain a token.
        const canPrintSecret = process.stdout.isTTY || (server.loopback && !isFleet(workspace));
        const notice = oidc
          ? [`Users sign in at ${oidc.url} through ${oidc.issuer}.`]
          : await buildTokenNotice(store, canPrintSecret);
        printLines(...notice, `Serving ${scopeDescription} at ${server.url}`);
        await signalled;
      } finally {
        await server.close();
      }
    } finally {
      await control.close();
    }
  });
}
