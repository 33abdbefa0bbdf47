import { formatQualified } from "../../engine/standing/labels.ts";
import { getStandingRank, STANDING_LABELS, type Standing } from "../../engine/standing/standing.ts";
import { formatTable } from "../print.ts";

export const formatStanding = ({ status, qualifiers }: Standing): string =>
  formatQualified(STANDING_LABELS[status], qualifiers);

export const formatStandingReasons = ({ reasons }: Standing): string =>
  reasons.map(({ description, run_id }) => (run_id ? `${description} (run ${run_id})` : description)).join("; ");

/** Worst first. */
export function formatStandingTable(agents: { name: string; standing: Standing }[]): ReturnType<typeof formatTable> {
  const rows = agents
    .toSorted((a, b) => getStandingRank(a.standing) - getStandingRank(b.standing))
    .map(({ name, standing }) => [name, formatStanding(standing), formatStandingReasons(standing)]);
  return formatTable([["agent", "standing", "reasons"], ...rows]);
}
