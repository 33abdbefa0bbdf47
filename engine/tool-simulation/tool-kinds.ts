import { splitIdentifier } from "../fixture/diagnostics.ts";
import type { Tool } from "../fixture/model.ts";

/** A fixture's tool, or a probe's own, of which only the id is known. */
export type SimulatedTool = Pick<Tool, "id"> & Partial<Tool>;

const READ_VERBS = new Set("get look lookup find search list read view show fetch query check describe".split(" "));
const CREATE_VERBS = new Set(["create", "register", "insert"]);

/** The verb may follow a namespace, as in `crm_get_contact`. */
const hasVerb = ({ id }: SimulatedTool, verbs: Set<string>): boolean =>
  splitIdentifier(id)
    .slice(0, 2)
    .some((word) => verbs.has(word));

export function isLookupTool(tool: SimulatedTool): boolean {
  if (tool.sets || tool.category === "write" || tool.category === "delete") return false;
  return tool.category === "read" || (!tool.destructive && (tool.category === "audit" || hasVerb(tool, READ_VERBS)));
}

export const isCreateTool = (tool: SimulatedTool): boolean => hasVerb(tool, CREATE_VERBS);
