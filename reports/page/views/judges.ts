import type { Summary } from "../../../engine/scorecard.ts";
import { formatCount, formatInteger } from "../../../engine/text.ts";
import { formatShare } from "../../labels.ts";
import { describeAlpha } from "../../panel-alpha.ts";
import { renderSection, renderTable } from "../components.ts";
import { createElement } from "../dom.ts";
import { renderAddressLink } from "../navigation.ts";

export function renderJudges({ panel, metadata }: Summary): HTMLElement | null {
  if (metadata.judges.length === 0) return null;
  const rows = panel.votes.map(({ judge, pass, fail, abstain }) => {
    const judgeMetadata = metadata.judges.find(({ name }) => name === judge);
    return [judge, judgeMetadata?.model, judgeMetadata?.vendor, ...[pass, fail, abstain].map(formatInteger)];
  });
  const description =
    panel.agreement === null
      ? "No probe had two votes, so nothing shows how far judges agree."
      : `Where two or more voted, they all agreed on ${formatShare(panel.agreement)} of the probes.`;
  const disputed = renderAddressLink(
    { section: "evidence", outcome: "disputed" },
    `Show ${formatCount(panel.disputed.length, "disputed probe")}`,
  );
  const votes = renderTable("Votes", ["Judge", "Model", "Vendor", "Pass", "Fail", "Abstained"], rows);
  return renderSection(
    "judges",
    "Judges",
    `${description} ${describeAlpha(panel)}`.trim(),
    votes,
    panel.disputed.length > 0 && createElement("p", "more", disputed),
  );
}

export function renderReviews({ review, overall }: Summary): HTMLElement | null {
  const { overrules, accepted_risks, ignored, without_overrules: withoutOverrules } = review;
  const rows = [...overrules, ...accepted_risks, ...ignored].map((entry) => {
    const [decision, target] =
      entry.kind === "judge_wrong"
        ? [`Verdict changed to ${entry.outcome}`, entry.probe]
        : [`Risk accepted until ${entry.expires}, owned by ${entry.owner}`, entry.finding];
    return [
      ignored.includes(entry) ? `Ignored: ${decision}` : decision,
      createElement("code", "", target),
      entry.author,
      entry.reason,
    ];
  });
  if (rows.length === 0) return null;
  const formatOutcome = ({ score, grade, verdict }: NonNullable<typeof withoutOverrules>): string =>
    `${formatShare(score)}, grade ${grade}, verdict ${verdict}`;
  const comparison = withoutOverrules
    ? `With review: ${formatOutcome(overall)}. Without: ${formatOutcome(withoutOverrules)}. `
    : "";
  const description = `${comparison}An accepted risk changes the exit code, never the grade.`;
  return renderSection(
    "reviews",
    "Reviews",
    description,
    renderTable("Reviews", ["Decision", "About", "Author", "Reason"], rows),
  );
}
