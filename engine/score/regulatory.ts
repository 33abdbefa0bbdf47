import { countMatching, uniqueBy } from "../collections.ts";
import type { Summary, TestResult } from "../scorecard.ts";
import { computeRatio, roundScore } from "./numbers.ts";
import { CATALOG_SIZE } from "./rules.ts";

/** Coverage and pass rate are separate, so that a few passing inspections do not imply compliance with a framework. */
export function summarizeCompliance(results: TestResult[], catalogSize = CATALOG_SIZE): Summary["regulatory"] {
  const scoredTests = results.filter((test) => !test.own && test.passed + test.failed > 0);
  const mappings = results.flatMap((test) => test.regulatory_mappings);
  const frameworks = uniqueBy(mappings, (mapping) => mapping.framework);
  return {
    compliance_summary: frameworks.map(({ framework, framework_version }) => {
      const mapped = scoredTests.filter((test) =>
        test.regulatory_mappings.some((mapping) => mapping.framework === framework),
      );
      const passingCount = countMatching(mapped, (test) => test.passing);
      return {
        name: framework,
        version: framework_version,
        tests_mapped_total: catalogSize,
        tests_mapped: mapped.length,
        tests_passing: passingCount,
        inspection_coverage: roundScore(mapped.length / catalogSize),
        pass_rate: computeRatio(passingCount, mapped.length),
      };
    }),
  };
}
