import { resolve } from "node:path";
import type { Settings } from "../engine/config.ts";
import { UserError } from "../engine/errors.ts";
import type { Fixture } from "../engine/fixture/model.ts";
import type { Inspection } from "../engine/inspection/schema.ts";
import { hasSelector, resolveInspectionIds, selectInspections } from "../engine/selection.ts";
import type { AuditSpec } from "../engine/spec.ts";
import { loadCatalog } from "../inspections/catalog.ts";
import { readInspections } from "../inspections/inspection-files.ts";
import type { ConfigSources } from "./sources.ts";

type InspectionSelection = Pick<AuditSpec, "selected" | "selection" | "own_inspections" | "must_pass">;

export function readCustomInspections(directory: string, catalog: Inspection[], fixture?: Fixture): Inspection[] {
  const customInspections = readInspections(directory, fixture);
  if (customInspections.length === 0)
    throw new UserError(`${directory} contains no inspections. Each is a .yaml file.`);
  const duplicate = customInspections.find(({ id }) => catalog.some((bundled) => bundled.id === id));
  if (duplicate)
    throw new UserError(
      `${directory}: the catalog already has ${duplicate.id}. Give yours another id, such as ACME01.`,
    );
  return customInspections;
}

export function resolveInspections(
  settings: Settings,
  { options, cwd, notices }: ConfigSources,
  fixture?: Fixture,
): InspectionSelection {
  const catalog = loadCatalog();
  const directory = options.inspections ?? settings.inspections;
  const customInspections = directory ? readCustomInspections(resolve(cwd, directory), catalog, fixture) : [];
  const allInspections = [...catalog, ...customInspections];

  // Any selector in `options` replaces all selectors in the config.
  const selectors = hasSelector(options) ? options : settings;
  const { ids, name } = selectInspections(catalog, selectors, customInspections);
  const selectsCustom = customInspections.some(({ id }) => ids.includes(id));
  const selectedIds = new Set([...ids, ...(selectsCustom ? [] : customInspections.map(({ id }) => id))]);

  const mustPass = resolveInspectionIds(allInspections, options.mustPass ?? settings.must_pass ?? []);
  const addedIds = mustPass.filter((id) => !selectedIds.has(id));
  if (addedIds.length > 0) notices.push(`Also running ${addedIds.join(", ")}, which must pass.`);
  const isSelected = ({ id }: Inspection): boolean => selectedIds.has(id) || addedIds.includes(id);
  if (!allInspections.some(isSelected))
    throw new UserError("Nothing is selected. With --suite none, pass --inspections or --test.");
  return {
    selected: catalog.filter(isSelected).map(({ id }) => id),
    selection: addedIds.length > 0 ? "selected" : name,
    own_inspections: customInspections.filter(isSelected),
    must_pass: mustPass,
  };
}

export function listGateWarnings({ selected, selection }: InspectionSelection): string[] {
  const missingGates = loadCatalog().filter(({ id, gate }) => gate !== undefined && !selected.includes(id));
  if (missingGates.length === 0) return [];
  const gates = `${missingGates.length === 1 ? "gate" : "gates"} ${missingGates.map(({ id }) => id).join(", ")}`;
  const suite = selection === "selected" || selection === "none" ? "also " : `--suite ${selection} `;
  const remedy = missingGates.map(({ id }) => `-b ${id}`).join(" ");
  return [`There is no grade without the ${gates}. To get one, give ${suite}${remedy}.`];
}
