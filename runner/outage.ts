import { EndpointOutageError } from "../calls/errors.ts";
import { createOutageStop, formatPauseReason, type Outage } from "../calls/outage-policy.ts";
import type { CallContext } from "../calls/types.ts";
import { patchRun } from "../store/runs.ts";
import { listClients } from "./endpoint-clients.ts";
import type { RunContext } from "./run-context.ts";

export async function savePauseReason({ store, ref }: RunContext, paused: string | null): Promise<void> {
  await patchRun(store, ref, { paused });
}

/** Marks the run as paused, or stops it if `isTimedOut`. */
export async function pauseRun(run: RunContext, outage: Outage, isTimedOut: boolean): Promise<void> {
  const timeoutSeconds = run.spec.outageTimeoutSeconds;
  if (isTimedOut) await run.stopRun(createOutageStop(outage, timeoutSeconds));
  run.log.warn({ endpoint: outage.endpointLabel }, "pausing for an outage");
  await savePauseReason(run, formatPauseReason(outage, timeoutSeconds));
}

/** Ends the pause if the endpoint responds, and otherwise throws `EndpointOutageError`. */
export async function recheckOutage(run: RunContext, { endpointLabel }: Outage, context: CallContext): Promise<void> {
  const client = listClients(run.clients).find(({ state }) => state.label === endpointLabel);
  const outage = await client?.recheckOutage(context);
  if (outage) throw new EndpointOutageError(outage);
  await savePauseReason(run, null);
}
