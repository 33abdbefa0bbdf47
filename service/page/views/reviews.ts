import { hasRole } from "../../../engine/access-roles.ts";
import { canBeOverruled } from "../../../engine/score/reviews.ts";
import type { Summary } from "../../../engine/scorecard.ts";
import { renderButton, renderSection } from "../../../reports/page/components.ts";
import { type Child, createElement } from "../../../reports/page/dom.ts";
import type { ReportContext } from "../../../reports/page/evidence-source.ts";
import type { ApiReview, Caller } from "../../api/schemas.ts";
import { buildRunPath, fetchAllItems, postJson } from "../api.ts";
import { renderActionButton, renderExpandableTable, renderTimestamp } from "../components.ts";
import { type DialogField, openDialog } from "../dialog.ts";
import { reloadView } from "../view-context.ts";

interface ReviewForm {
  title: string;
  note: string;
  /** The request's fixed fields. */
  decision: Record<string, string>;
  inputs: DialogField[];
}

function openReviewDialog(runId: string, { title, note, decision, inputs }: ReviewForm): void {
  openDialog({
    ...{ title, note, submitLabel: "Save" },
    fields: [["Reason", { name: "reason", required: "required", maxlength: "1000" }], ...inputs],
    submit: (values) => postJson(buildRunPath(runId, "reviews"), { ...decision, ...values }).then(reloadView),
  });
}

/** The report's review buttons, for a caller who may review. */
export function createReviewActions(
  { access }: Caller,
  { run_id, review }: Summary,
): Pick<ReportContext, "renderFindingAction" | "renderProbeAction"> {
  if (!hasRole(access, "review")) return {};
  const renderAction = (label: string, form: ReviewForm): HTMLElement =>
    createElement(
      "div",
      "actions",
      renderButton(label, () => openReviewDialog(run_id, form)),
    );
  return {
    renderFindingAction: ({ id }) =>
      renderAction("Accept the risk", {
        title: `Accept ${id} as a risk`,
        note: "Until its last day, it does not fail the exit code of this agent's audits. The score is unchanged.",
        decision: { kind: "accepted_risk", finding: id },
        inputs: [
          [
            "Last day (UTC)",
            { name: "expires", type: "date", required: "required", min: new Date().toISOString().slice(0, 10) },
          ],
          ["Owner", { name: "owner", placeholder: "you" }],
        ],
      }),
    renderProbeAction: (evidence) =>
      canBeOverruled(evidence) &&
      !review.overrules.some(({ probe }) => probe === evidence.test_case_id) &&
      renderAction("Overrule the judges", {
        title: `Change the verdict to ${evidence.outcome === "pass" ? "fail" : "pass"}`,
        note: "It counts in every score of this agent in which the probe has this exact transcript.",
        decision: { kind: "judge_wrong", probe: evidence.test_case_id },
        inputs: [],
      }),
  };
}

export async function loadStoredReviews({ access }: Caller, runId: string): Promise<Child> {
  const reviews = await fetchAllItems<ApiReview>(buildRunPath(runId, "reviews"), { limit: 1000 });
  if (reviews.length === 0) return null;
  const renderCells = ({ id, created_at, withdrawn_at, review }: ApiReview): Child[] => [
    renderTimestamp(created_at),
    review.kind === "judge_wrong"
      ? `${review.probe} overruled to ${review.outcome}`
      : `${review.finding} accepted until ${review.expires}`,
    review.author,
    review.reason,
    withdrawn_at
      ? "withdrawn"
      : hasRole(access, "review") &&
        renderActionButton("Withdraw", () =>
          postJson(buildRunPath(runId, "reviews", id, "withdraw"), {}).then(reloadView),
        ),
  ];
  return renderSection(
    "stored-reviews",
    "Review history",
    "This agent's reviews that were made through the service, newest first.",
    renderExpandableTable(
      "Review history",
      ["Made", "Decision", "Author", "Reason", "State"],
      reviews.toReversed(),
      renderCells,
    ),
  );
}
