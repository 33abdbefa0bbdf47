import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { PARAMETER_SOURCES } from "../../engine/inspection/schema.ts";
import { VARIABLE_NAMES } from "../../engine/plan/variables.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { renderCatalogPage } from "../../scripts/catalog-page.ts";
import { manual } from "./support.ts";

it("docs/catalog.md is what `npm run catalog` writes", () => {
  expect(readFileSync(resolvePackagePath("docs/catalog.md"), "utf8")).toBe(renderCatalogPage());
});

it("docs/inspections.md names every sweep and variable", () => {
  const names = [...PARAMETER_SOURCES, ...VARIABLE_NAMES.map((name) => `{${name}}`)];
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});
