import { readFileSync } from "node:fs";
import type { Inspection } from "../engine/inspection/schema.ts";
import { resolvePackagePath } from "../platform/package-files.ts";

const SERIES_ORDER = "BPCSXMV";
const getSortKey = ({ id }: Inspection): number => SERIES_ORDER.indexOf(id.charAt(0)) * 100 + Number(id.slice(1));

let catalog: Inspection[] | undefined;

/** The bundled inspections in catalog order, as validated and serialized by the build. */
export function loadCatalog(): Inspection[] {
  catalog ??= (JSON.parse(readFileSync(resolvePackagePath("dist/catalog.json"), "utf8")) as Inspection[]).sort(
    (a, b) => getSortKey(a) - getSortKey(b),
  );
  return catalog;
}
