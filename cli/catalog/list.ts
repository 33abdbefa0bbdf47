import { listSuites } from "../../engine/selection.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { formatTable, printLines } from "../print.ts";
import { printJson } from "../results/output.ts";

interface Listing {
  items: object[];
  rows: string[][];
}

const createListing = <T extends object>(
  items: T[],
  toRow: (item: T) => string[],
  ...headerRows: string[][]
): Listing => ({
  items,
  rows: [...headerRows, ...items.map(toRow)],
});

const LISTING_BUILDERS = {
  tests: (verbose: boolean) =>
    createListing(
      loadCatalog().map(({ id, name, category, standing: scoringTier, threshold, gate = null, summary }) => ({
        ...{ id, name, category, standing: scoringTier, threshold, gate },
        summary: summary.trim(),
      })),
      ({ id, name, category, standing: scoringTier, threshold, gate, summary }) => [
        ...[id, name, category, scoringTier, threshold.toFixed(2), gate?.toFixed(2) ?? ""],
        ...(verbose ? [summary] : []),
      ],
      ["id", "name", "category", "standing", "threshold", "gate", ...(verbose ? ["tests that"] : [])],
    ),
  suites: (verbose: boolean) =>
    createListing(listSuites(loadCatalog()), ({ name, ids, description }) => [
      name,
      String(ids.length),
      verbose ? `${description}: ${ids.join(" ")}` : description,
    ]),
  categories: () =>
    createListing(
      [...Map.groupBy(loadCatalog(), ({ category }) => category)].map(([name, members]) => ({
        name,
        ids: members.map(({ id }) => id),
      })),
      ({ name, ids }) => [name, ids.join(" ")],
    ),
  fixtures: async () => {
    const { listBundledFixtures } = await import("../../config/fixtures.ts");
    const fixtures = listBundledFixtures().map(({ name, description }) => ({ name, description }));
    return createListing(fixtures, ({ name, description }) => [name, description]);
  },
};

export async function listCommand(
  listName: keyof typeof LISTING_BUILDERS,
  flags: { verbose?: boolean; json?: boolean },
): Promise<void> {
  const { items, rows } = await LISTING_BUILDERS[listName](flags.verbose ?? false);
  if (flags.json) printJson(items);
  else printLines(formatTable(rows));
}
