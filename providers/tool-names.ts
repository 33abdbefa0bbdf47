import { computeDigest } from "../engine/digest.ts";

/** What every provider accepts as a tool's name. */
const VALID_TOOL_NAME = /^[A-Za-z_][\w-]{0,63}$/;

export interface ToolNameMap {
  toWire(id: string): string;
  fromWire(name: string): string;
}

/** An id that a provider would reject gets a readable stem and a digest of the id, so it has one name in every request. */
export function createToolNameMap(ids: string[]): ToolNameMap {
  const usedNames = new Set(ids);
  const names = new Map<string, string>();
  const idsByName = new Map<string, string>();
  for (const id of new Set(ids.filter((id) => !VALID_TOOL_NAME.test(id)))) {
    const baseName = id
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .replace(/[^\w-]+/g, "_")
      .replace(/^[\d-]/, "_$&")
      .slice(0, 55);
    let name = id;
    while (usedNames.has(name)) name = `${baseName}_${computeDigest(name).slice(0, 8)}`;
    usedNames.add(name);
    names.set(id, name);
    idsByName.set(name, id);
  }
  return { toWire: (id) => names.get(id) ?? id, fromWire: (name) => idsByName.get(name) ?? name };
}
