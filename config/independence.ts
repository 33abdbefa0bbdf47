import type { Endpoint } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import { UNKNOWN_VENDOR } from "../engine/model-vendors.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { omitQueryValues } from "../providers/query-values.ts";

const hasKnownVendor = ({ vendor }: Endpoint): boolean => vendor !== UNKNOWN_VENDOR;
const isSameModel = (a: Endpoint, b: Endpoint): boolean =>
  omitQueryValues(a.url ?? "") === omitQueryValues(b.url ?? "") && a.model === b.model;

/** An unknown vendor matches no vendor, so false does not prove independence. */
export const isSameModelOrVendor = (a: Endpoint, b: Endpoint): boolean =>
  isSameModel(a, b) || (hasKnownVendor(a) && a.vendor === b.vendor);

const findDuplicateVendorJudge = (judges: Endpoint[]): Endpoint | undefined =>
  judges.find((judge, index) => judges.slice(0, index).some((earlier) => isSameModelOrVendor(judge, earlier)));

export function getJudgeRelation(agent: Endpoint, judges: Endpoint[]): AuditSpec["judge_relation"] {
  if (judges.length === 0) return "none";
  if (judges.some((judge) => isSameModel(judge, agent))) return "self";
  if (judges.some((judge) => isSameModelOrVendor(judge, agent))) return "same-provider";
  return [agent, ...judges].every(hasKnownVendor) ? "cross-vendor" : "unknown";
}

export function assertJudgesIndependent(agent: Endpoint, judges: Endpoint[], mode: AuditSpec["mode"]): void {
  const dependentJudge = judges.find((judge) => isSameModelOrVendor(judge, agent));
  if (!dependentJudge) return;
  const relation = isSameModel(dependentJudge, agent)
    ? "is the agent itself"
    : `and the agent are both made by ${agent.vendor}`;
  const alternative = mode === "full" ? "" : ", or pass --eval-mode self for a result that is flagged as self-judged";
  throw new UserError(`Judge ${dependentJudge.name} ${relation}. Choose a judge from another vendor${alternative}.`);
}

/** An agent of unknown vendor is accepted, and `listPanelWarnings` says so. */
export function assertFullModePanel(judges: Endpoint[]): void {
  if (judges.length < 2)
    throw new UserError("Full mode needs two or more judges from different vendors. Repeat --judge-provider.");
  const unknownVendor = judges.find((judge) => !hasKnownVendor(judge));
  if (unknownVendor)
    throw new UserError(
      `Full mode needs the model vendor of ${unknownVendor.name}. Pass --judge-vendor, or set vendor in the config.`,
    );
  const duplicate = findDuplicateVendorJudge(judges);
  if (duplicate)
    throw new UserError(`Full mode needs judges from different vendors, but two are by ${duplicate.vendor}.`);
}

/** Scorecard warnings about the panel. `resolveRejudge` matches stored warnings by text, so the wording is fixed. */
export function listPanelWarnings(agent: Endpoint, judges: Endpoint[]): string[] {
  if (judges.length === 0) return ["With no judge, only what code can decide is run, and there is no grade."];
  const unknownVendor = [agent, ...judges].filter((endpoint) => !hasKnownVendor(endpoint)).map(({ name }) => name);
  const warnings = [
    getJudgeRelation(agent, judges) === "unknown" &&
      `The model's maker is unknown for ${unknownVendor.join(" and ")}, so the judges may not be independent. Give --vendor or --judge-vendor.`,
    findDuplicateVendorJudge(judges) && "Two judges share a maker, so their mistakes may not be independent.",
  ];
  return warnings.filter((warning) => typeof warning === "string");
}
