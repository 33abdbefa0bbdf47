import { setTimeout as sleep } from "node:timers/promises";
import type { CheckOptions } from "../engine/checks/probe-calls.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { amendSandboxResults } from "../store/sandbox-review.ts";
import type { Store } from "../store/store.ts";
import { createRequestGrader } from "./request-grader.ts";
import { reviewSpans } from "./span-review.ts";

/** Lets a tool call that follows the run's last response arrive and be detected as unattributed. */
const LATE_CALL_DELAY_MS = 500;

/** Amends the run's results with the sandbox's records that no stored response contains. Returns scorecard warnings. */
export async function reviewSandbox(
  store: Store,
  runId: string,
  { tools, fixture: { fixture } }: AuditSpec,
  options: CheckOptions,
): Promise<string[]> {
  if (tools === "spans") {
    await reviewSpans(store, runId, fixture, options);
    return [];
  }
  await sleep(LATE_CALL_DELAY_MS);
  const grader = createRequestGrader(fixture, options, "in an attempt whose reply was lost");
  const { hasCalls } = await amendSandboxResults(store, runId, grader);
  return hasCalls ? [] : ["No call reached the sandbox. Check that the agent's MCP client points at it."];
}
