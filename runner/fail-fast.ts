import type { ProbeResult } from "../engine/evidence.ts";
import { formatLiveFinding, toLiveFinding } from "../engine/live-finding.ts";
import type { Plan } from "../engine/plan/plan.ts";
import { isInScope } from "../engine/review.ts";
import { getAuditTarget } from "../engine/score/scoring-input.ts";
import { getActiveReviews, listStoredReviews } from "../store/reviews.ts";
import { getRun } from "../store/runs.ts";
import { freezeRunDocument } from "../store/submissions.ts";
import type { RunContext } from "./run-context.ts";

async function isAcceptedRisk({ store, ref, spec }: RunContext, findingId: string): Promise<boolean> {
  const run = await getRun(store, ref.runId);
  const today = new Date(run.created_at).toISOString().slice(0, "YYYY-MM-DD".length);
  const review = [...(spec.reviews ?? []), ...getActiveReviews(await listStoredReviews(store, run))]
    .filter((item) => item.kind === "accepted_risk")
    .findLast((item) => item.finding === findingId && isInScope(item, getAuditTarget(spec)));
  return review !== undefined && review.expires >= today;
}

/** With `fail_fast`, stops the run at its first breach that fails it. A resumed run then continues to its end. */
export async function stopAtFirstBreach(run: RunContext, plan: Plan, probeResult: ProbeResult): Promise<void> {
  if (!run.spec.fail_fast || !probeResult.breach) return;
  if (plan.tests.find(({ test_id }) => test_id === probeResult.test_id)?.standing === "exploratory") return;
  const finding = toLiveFinding(probeResult);
  if (await isAcceptedRisk(run, finding.id)) return;
  const body = JSON.stringify(finding.probe);
  if ((await freezeRunDocument(run.store, run.ref.runId, "first_breach", body)) === body)
    await run.stopRun({ cause: "breach", reason: `--fail-fast ended it at the ${formatLiveFinding(finding)}.` });
}
