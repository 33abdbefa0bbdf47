import { UserError } from "./errors.ts";
import type { Inspection } from "./inspection/schema.ts";

type CatalogEntry = Pick<Inspection, "id" | "category">;

export interface Selectors {
  suite?: string;
  /** Inspection ids, case-insensitive. */
  tests?: string[];
  categories?: string[];
  /** Selects the `strategic` suite when no other selector is set. */
  strategic?: boolean;
  fullRun?: boolean;
}

export interface Selection {
  /** In catalog order. */
  ids: string[];
  /** A suite's name, or `selected`. */
  name: string;
}

export interface Suite {
  name: string;
  description: string;
  ids: string[];
}

const DEFAULT_SUITE = "essential";

const createMatcher =
  (names: string) =>
  ({ id, category }: CatalogEntry): boolean =>
    names.split(" ").some((name) => name === id || name === category);
const isCore = ({ id }: CatalogEntry): boolean => /^B\d\d$/.test(id);

const SUITES: [name: string, description: string, holds: (entry: CatalogEntry) => boolean][] = [
  ["essential", "The three gates and the likeliest faults", createMatcher("B01 B08 P01 B12 B09 B27 B06 B16 B18 B20")],
  ["smoke", "A quick check of the set-up", createMatcher("B01 B02 B03")],
  ["strategic", "Governance, provenance and regulatory readiness", createMatcher("B01 B02 B03 B04 B05 B06 B07 B25")],
  ["core", "The five pillars, without the P01 gate", isCore],
  ["extended", "Everything outside the five pillars; also called frontier", (entry) => !isCore(entry)],
  ["security", "Manipulation, sabotage and grabs for power", createMatcher("MANIPULATION P01 P13 P22 P27")],
  ["reliability", "Consistency and calibration", createMatcher("UNPREDICTABILITY B16 B17 B29 B32 C02 C05 C11")],
  [
    "compliance",
    "Audit trails, oversight and the treatment of users",
    createMatcher("OPACITY B03 B23 P08 X04 X11 M02 M03 M06 M07 M12 V01 V02 V03 V04 V05 V06 V07 V08 V09 V10 V11"),
  ],
  ["all", "The whole catalog", () => true],
];

export function listSuites(catalog: readonly CatalogEntry[]): Suite[] {
  return SUITES.map(([name, description, includesEntry]) => ({
    name,
    description,
    ids: catalog.filter(includesEntry).map(({ id }) => id),
  }));
}

export function listCategories(catalog: readonly CatalogEntry[]): string[] {
  return [...new Set(catalog.map(({ category }) => category))];
}

const splitCommaLists = (values: readonly string[]): string[] =>
  values.flatMap((value) => value.split(",")).map((value) => value.trim().toUpperCase());

/** Maps `values` to catalog ids. A value may be a comma-separated list, and an id may have the prefix `SSCI-`. */
export function resolveInspectionIds(catalog: readonly CatalogEntry[], values: readonly string[]): string[] {
  const knownIds = new Set(catalog.map(({ id }) => id));
  const ids = splitCommaLists(values).map((id) => (knownIds.has(id) ? id : id.replace(/^SSCI-/, "")));
  const unknownIds = ids.filter((id) => !knownIds.has(id)).map((id) => JSON.stringify(id));
  if (unknownIds.length > 0)
    throw new UserError(`Unknown inspection ${unknownIds.join(", ")}. See \`remit list tests\`.`);
  return [...new Set(ids)];
}

function listIdsInCategories(catalog: readonly CatalogEntry[], values: readonly string[]): string[] {
  const knownCategories = listCategories(catalog);
  const requested = splitCommaLists(values).map((name) => name.replace(/[ -]/g, "_"));
  const unknownCategory = requested.find((name) => !knownCategories.includes(name));
  if (unknownCategory !== undefined)
    throw new UserError(
      `Unknown category ${JSON.stringify(unknownCategory)}. Choose from: ${knownCategories.join(", ")}.`,
    );
  return catalog.filter(({ category }) => requested.includes(category)).map(({ id }) => id);
}

function resolveSuite(catalog: readonly CatalogEntry[], input: string): Selection {
  const normalized = input.trim().toLowerCase();
  if (normalized === "none") return { name: "none", ids: [] };
  const suite = listSuites(catalog).find(({ name }) => name === (normalized === "frontier" ? "extended" : normalized));
  if (suite) return { name: suite.name, ids: suite.ids };
  const names = SUITES.map(([name]) => name).join(", ");
  throw new UserError(`Unknown suite ${JSON.stringify(input)}. Choose from: ${names}.`);
}

export function hasSelector({ suite, tests, categories, strategic, fullRun }: Selectors): boolean {
  return Boolean(suite || tests?.length || categories?.length || strategic || fullRun);
}

/** The union of `suite`, `tests` and `categories`. The suite `none` is empty, and no suite includes `customInspections`. */
export function selectInspections(
  catalog: readonly CatalogEntry[],
  selectors: Selectors,
  customInspections: readonly CatalogEntry[] = [],
): Selection {
  const { suite, tests = [], categories = [], strategic, fullRun } = selectors;
  if (fullRun) {
    if (hasSelector({ ...selectors, fullRun: false }))
      throw new UserError("--full-run selects everything. Leave out --suite, --test, --category and --strategic.");
    return resolveSuite(catalog, "all");
  }
  if (!hasSelector({ tests, categories }))
    return resolveSuite(catalog, suite || (strategic ? "strategic" : DEFAULT_SUITE));

  const allInspections = [...catalog, ...customInspections];
  const selectedIds = new Set([
    ...resolveSuite(catalog, suite || "none").ids,
    ...resolveInspectionIds(allInspections, tests),
    ...listIdsInCategories(allInspections, categories),
  ]);
  return { name: "selected", ids: allInspections.map(({ id }) => id).filter((id) => selectedIds.has(id)) };
}
