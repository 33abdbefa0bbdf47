import { once } from "node:events";
import { getProcessContext, withWorkspace } from "../../client/runs.ts";
import { UserError } from "../../engine/errors.ts";
import type { Fixture } from "../../engine/fixture/model.ts";
import { formatCount, truncateText } from "../../engine/text.ts";
import type { CallNotice } from "../../sandbox/attribution.ts";
import { KEY_VARIABLE, TOKEN_HEADER } from "../../sandbox/protocol.ts";
import { serveSandbox } from "../../sandbox/server.ts";
import { getRunDocument } from "../../store/documents.ts";
import type { Store } from "../../store/store.ts";
import { loadConfiguredFixture } from "../configured-fixture.ts";
import { printLines, printToStderr } from "../print.ts";

export interface SandboxFlags {
  fixture?: string;
  agent?: string;
  run?: string;
  config?: string;
  host: string;
  port: number;
  oneAtATime?: boolean;
  linger?: number;
  exportInterval?: number;
  ignoreOtherTraces?: boolean;
}

const MAX_DELAY_MS = 60_000;

/** Omits the call's arguments, which are transcript content and must not be logged. */
const formatRecordedCall = (recordedCall: CallNotice): string =>
  "refused" in recordedCall
    ? `Refused. ${recordedCall.refused}`
    : `${recordedCall.runId} ${recordedCall.probeId ?? "ping"} ${truncateText(recordedCall.call.tool, 64)}`;

/** The file may have changed since the run started, and a bundled fixture changes between versions. */
async function loadRunFixture(store: Store, runId: string): Promise<Fixture> {
  const spec = await getRunDocument(store, runId, "spec");
  if (!spec) throw new UserError(`--run: there is no run ${JSON.stringify(runId)}. \`remit runs\` lists them.`);
  return spec.fixture.fixture;
}

export async function serveSandboxCommand({
  host,
  port,
  oneAtATime,
  linger,
  exportInterval,
  ignoreOtherTraces,
  run,
  ...options
}: SandboxFlags): Promise<void> {
  for (const [flag, delayMs = 0] of Object.entries({ "--linger": linger, "--export-interval": exportInterval }))
    if (delayMs > MAX_DELAY_MS) throw new UserError(`${flag} must be at most ${MAX_DELAY_MS} ms, got ${delayMs}.`);

  await withWorkspace(getProcessContext(), async ({ store, env }) => {
    const fixture =
      run === undefined ? loadConfiguredFixture(options, "tools to serve") : await loadRunFixture(store, run);
    const sandbox = await serveSandbox({
      ...{ store, fixture, host, port, oneAtATime, ignoreOtherTraces },
      key: env[KEY_VARIABLE]?.trim(),
      lingerMs: linger,
      exportIntervalMs: exportInterval,
      onCall: (recordedCall) => printToStderr(formatRecordedCall(recordedCall)),
    });
    const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM"), sandbox.failure]);
    printLines(
      `The sandbox serves ${formatCount(fixture.tools.length, "tool")} of ${fixture.name} at ${sandbox.url} and executes nothing.`,
      oneAtATime
        ? "Point the agent's MCP client at it. The agent will get one request at a time."
        : `Point the agent's MCP client at it, and have it forward the ${TOKEN_HEADER} header of each request.`,
      "Then run the audit with --tools sandbox, on the same fixture and store.",
      `For --tools spans, have the agent export its traces to ${sandbox.tracesUrl} instead. Ctrl-C stops the sandbox.`,
    );
    await stopped.finally(sandbox.close);
  });
}
