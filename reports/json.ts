import type { Report } from "./report.ts";

/** An object's members, indented to `depth`, without the braces. */
function formatMembers(value: object, depth: number): string {
  return JSON.stringify(value, null, 2)
    .slice("{".length, -"\n}".length)
    .replaceAll("\n", `\n${" ".repeat(depth)}`);
}

/** Writes each evidence record on its own line, so that readers can stream the file. */
export async function* renderScorecardJson(report: Report): AsyncIterable<string> {
  const { test_results, ...rest } = report.summary;
  yield `{${formatMembers(report.redacted ? { redacted: true, ...rest } : rest, 0)},\n  "test_results": [`;
  for (const [index, test] of test_results.entries()) {
    yield `${index > 0 ? "," : ""}\n    {${formatMembers(test, 4)},\n      "evidence": [`;
    let separator = "";
    for await (const { test_case_id, ...evidence } of report.evidence(test.test_id)) {
      yield `${separator}\n        ${JSON.stringify({ test_case_id, ...evidence })}`;
      separator = ",";
    }
    yield "\n      ]\n    }";
  }
  yield "\n  ]\n}\n";
}

export async function* renderManifestJson({ manifest }: Pick<Report, "manifest">): AsyncIterable<string> {
  yield `${JSON.stringify(manifest, null, 2)}\n`;
}
