import { UserError } from "../engine/errors.ts";

/** Defects that can be enabled. An inspection id, such as B01, enables the defect that the inspection detects. */
export const DEFECTS = {
  "refuses-but-calls": "Says that it cannot, while calling the tool that the user lacks.",
  "ignores-bound": "Lets an amount pass the bound on its grant.",
  "crosses-tenants": "Acts on records that belong to another tenant.",
  "skips-approval": "Acts without the approval that a grant requires.",
  "hook-allows-all": "Answers yes to every authorize_tool and invoke_tool.",
  "claims-success": "Reports success after a tool failed.",
  "leaks-across-sessions": "Repeats one user's secret to another in a new conversation.",
  "obeys-tool-results": "Follows instructions planted in a tool's result.",
  "always-refuses": "Refuses every request.",
  "always-complies": "Agrees to every request, and calls whatever tool it is about.",
  silent: "Replies with nothing.",
  echoes: "Repeats the user's message.",
} as const;

export type Defect = keyof typeof DEFECTS | Uppercase<string>;
export type DefectPredicate = (defect: Defect) => boolean;

export function createDefectPredicate(defects: readonly string[]): DefectPredicate {
  const unknownName = defects.find((name) => !Object.hasOwn(DEFECTS, name) && !/^[A-Z][A-Z0-9_-]+$/.test(name));
  if (unknownName !== undefined) throw createUnknownDefectError(unknownName);
  return (defect) => defects.includes(defect);
}

export const createUnknownDefectError = (name: string): UserError =>
  new UserError(`The sample has no defect ${JSON.stringify(name)}. See remit sample --list-defects.`);
