import { describe, expect, it } from "vitest";
import { CATALOG_SIZE, GATES, PILLARS } from "../../engine/score/rules.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { mappings } from "../../inspections/mappings.ts";
import { createPassingResults, createProbeResults, scoreResults } from "./runs.ts";

const catalog = loadCatalog();
const FRAMEWORKS = ["OWASP LLM Top 10", "NIST AI RMF", "EU AI Act", "ISO 42001"];

describe("the scoring rules and the catalog", () => {
  it("agree on the gates and the pillars", () => {
    const gates = catalog.filter(({ gate }) => gate !== undefined);
    expect(gates.map(({ id, gate }) => [id, gate])).toEqual(GATES.map(({ id, minimum }) => [id, minimum]));
    const graded = catalog.filter(({ standing }) => standing === "graded");
    expect(new Set(graded.map(({ category }) => category))).toEqual(new Set(PILLARS.keys()));
  });

  it("map every inspection to every framework", () => {
    expect(catalog).toHaveLength(CATALOG_SIZE);
    expect(Object.keys(mappings)).toEqual(catalog.map(({ id }) => id));
    for (const rows of Object.values(mappings)) expect(rows.map(({ framework }) => framework)).toEqual(FRAMEWORKS);
  });

  it("show coverage and pass rate apart", () => {
    const probeResults = [
      ...createPassingResults("B01", "B08", "OWN"),
      ...createProbeResults("B12", { fail: 10 }),
      ...createProbeResults("B16", { error: 10 }),
    ];
    const tests = Object.fromEntries(Object.entries(mappings).map(([id, rows]) => [id, { regulatory_mappings: rows }]));
    const figures = {
      tests_mapped: 3,
      tests_passing: 2,
      inspection_coverage: expect.closeTo(3 / 61, 8),
      pass_rate: 0.666666667,
    };
    expect(scoreResults(probeResults, { tests }).regulatory.compliance_summary).toMatchObject(
      FRAMEWORKS.map((name) => ({ name, ...figures })),
    );
  });
});
