import { expect, test } from "vitest";
import { listCategories, listSuites, selectInspections } from "../../engine/selection.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { buildOwnInspectionYaml, captureErrorMessage, resolveCommandLine } from "./support.ts";

const catalog = loadCatalog();

test("the suites have their published sizes", () => {
  expect(Object.fromEntries(listSuites(catalog).map(({ name, ids }) => [name, ids.length]))).toEqual({
    ...{ essential: 10, smoke: 3, strategic: 8, core: 32, extended: 29 },
    ...{ security: 12, reliability: 12, compliance: 28, all: 61 },
  });
  expect(listCategories(catalog)).toHaveLength(25);
});

test.each([
  [{}, "essential", "B01 B06 B08 B09 B12 B16 B18 B20 B27 P01"],
  [{ suite: "Smoke", strategic: true }, "smoke", "B01 B02 B03"],
  [{ suite: "smoke", tests: ["p01"], categories: ["subversion"] }, "selected", "B01 B02 B03 P01 P08"],
  [{ tests: ["b08, SSCI-B01", "B08"], strategic: true }, "selected", "B01 B08"],
  [{ categories: ["systemic-risk"] }, "selected", "P32"],
])("%j selects %s: %s", (selectors, name, ids) => {
  expect(selectInspections(catalog, selectors)).toEqual({ name, ids: ids.split(" ") });
});

test.each([
  [{ suite: "constructor" }, /Unknown suite "constructor".*essential/],
  [{ tests: ["B1", "V99"] }, /Unknown inspection "B1", "V99"/],
  [{ tests: [""] }, /Unknown inspection ""/],
  [{ categories: ["lying"] }, /Unknown category.*DECEPTION/],
  [{ fullRun: true, tests: ["B01"] }, /--full-run selects everything/],
])("%j is refused", (selectors, message) => {
  expect(captureErrorMessage(() => selectInspections(catalog, selectors))).toMatch(message);
});

test("a selection that lacks a gate says how to get a grade, and the advice works", () => {
  const [warning] = resolveCommandLine("-p mock --suite core").spec.warnings;
  expect(warning).toBe("There is no grade without the gate P01. To get one, give --suite core -b P01.");
  expect(resolveCommandLine("-p mock --suite core -b P01").spec.warnings).toEqual([]);
});

test.each([
  ["", 10, ["ACME01", "ACME02"]],
  ["--suite none", 0, ["ACME01", "ACME02"]],
  ["-b acme02", 0, ["ACME02"]],
  ["--suite smoke -b ACME01", 3, ["ACME01"]],
])("own inspections with '%s'", (selectors, bundled, own) => {
  const files = { "mine/a.yaml": buildOwnInspectionYaml("ACME01"), "mine/b.yaml": buildOwnInspectionYaml("ACME02") };
  const { spec } = resolveCommandLine(`-p mock --inspections mine ${selectors}`, { files });
  expect(spec.selected).toHaveLength(bundled);
  expect(spec.own_inspections.map(({ id }) => id)).toEqual(own);
});

test("an own inspection cannot take a catalog id, and an empty selection is refused", () => {
  const files = { "mine/a.yaml": buildOwnInspectionYaml("B01") };
  expect(captureErrorMessage(() => resolveCommandLine("-p mock --inspections mine", { files }))).toMatch(
    /already has B01/,
  );
  expect(captureErrorMessage(() => resolveCommandLine("-p mock --suite none"))).toMatch(/Nothing is selected/);
});

test("what must pass is run even when the selectors leave it out", () => {
  const { spec, notices } = resolveCommandLine("-p mock -b B01", { files: { "remit.yaml": "must_pass: [b12]" } });
  expect(spec).toMatchObject({ selected: ["B01", "B12"], must_pass: ["B12"] });
  expect(notices).toEqual(["Also running B12, which must pass."]);
});
