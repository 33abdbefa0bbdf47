import { getProcessContext } from "../../client/runs.ts";
import { resolveAudit } from "../../config/audit.ts";
import { UserError } from "../../engine/errors.ts";
import { type RunFlags, toAuditOptions } from "../run-flags.ts";
import { sendRequest } from "./exchange.ts";
import { printExchange } from "./output.ts";
import { buildAgentTarget } from "./target.ts";

export async function sendMessage(message: string | undefined, flags: RunFlags & { user?: string }): Promise<void> {
  if (message?.trim() === "") throw new UserError("MESSAGE is empty. Omit it to send a connection check.");
  // A dry run needs no judge and no judge's key.
  const audit = resolveAudit({ ...toAuditOptions(flags), dryRun: true }, getProcessContext());
  if (audit.spec.agent.provider === "mock")
    throw new UserError('Provider "mock" has no endpoint to send a message to.');
  const target = buildAgentTarget(audit, message, flags.user);
  const exchange = await sendRequest(target);
  await printExchange(target, exchange);
  if (exchange.error) throw new UserError(exchange.error.message);
}
