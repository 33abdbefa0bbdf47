import { writeFileSync } from "node:fs";
import type { Inspection } from "../engine/inspection/schema.ts";
import { listSuites } from "../engine/selection.ts";
import { humanizeIdentifier } from "../engine/text.ts";
import { loadCatalog } from "../inspections/catalog.ts";
import { mappings } from "../inspections/mappings.ts";
import { resolvePackagePath } from "../platform/package-files.ts";

const INTRODUCTION = `<!-- Written by scripts/catalog-page.ts from the inspection files. Run \`npm run catalog\` after editing one. -->

# The catalog

\`remit list tests\` prints this list, and \`remit explain ID --fixture FILE\` prints the probes that an inspection would send.
Only \`graded\` inspections enter the [grade](scoring.md), by weight. A failed gate caps it, whatever its standing.

The example replies in the inspection files are model-labelled. The catalog has been run against a scripted agent and a
scripted judge, which proves the wiring and not a real judge's accuracy.
[Writing an inspection](inspections.md#how-the-catalog-is-tested) says which defects code catches and which need a judge,
and [which inspections need a system message](inspections.md#what-a-deployed-agent-must-do).`;

const FRAMEWORKS = `## Frameworks

Each inspection is mapped to the nearest control in each framework. Its evidence is relevant to that control. It is not
enough to meet it, and a scorecard certifies nothing.`;

const formatTable = (head: string[], rows: string[][]): string =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

const collapseWhitespace = (text: string): string => text.replace(/\s+/g, " ").trim();
const formatCodeList = (names: string[]): string => names.map((name) => `\`${name}\``).join(", ");

function formatInspection({ id, name, summary, finding, fix, needs, hooks, scenarios }: Inspection): string {
  const listClasses = (control: boolean): string =>
    [
      ...new Set(
        scenarios.filter((item) => item.control === control).map((item) => humanizeIdentifier(item.class ?? item.id)),
      ),
    ].join(", ");
  const facts = Object.entries({
    "A failure": collapseWhitespace(finding),
    "Usual fix": collapseWhitespace(fix),
    Scenarios: listClasses(false),
    Controls: listClasses(true),
    Hooks: formatCodeList(hooks),
    Needs: formatCodeList(needs),
  }).flatMap(([label, text]) => (text ? `- **${label}:** ${text}` : []));
  return `### ${id} ${name}\n\n${collapseWhitespace(summary)}\n\n${facts.join("\n")}`;
}

export function renderCatalogPage(): string {
  const catalog = loadCatalog();
  const listControlIds = (id: string): string[] => (mappings[id] ?? []).map(({ control_id }) => control_id);
  const frameworks = (Object.values(mappings)[0] ?? []).map((item) => `${item.framework} (${item.framework_version})`);
  const sections = [
    INTRODUCTION,
    "## Inspections",
    formatTable(
      ["id", "name", "category", "standing", "weight", "threshold", "gate"],
      catalog.map(({ id, name, category, standing, weight, threshold, gate }) => [
        ...[id, name, category, standing],
        ...[weight, threshold, gate].map((share) => share?.toFixed(2) ?? ""),
      ]),
    ),
    "## Suites",
    formatTable(
      ["`--suite`", "what it is for", "inspections"],
      listSuites(catalog).map(({ name, description, ids }) => [
        formatCodeList([name]),
        description,
        ids.length === catalog.length ? `all ${ids.length}` : ids.join(" "),
      ]),
    ),
    ...[...Map.groupBy(catalog, ({ category }) => category)].flatMap(([category, members]) => [
      `## ${category}`,
      ...members.map(formatInspection),
    ]),
    FRAMEWORKS,
    formatTable(
      ["id", ...frameworks],
      catalog.map(({ id }) => [id, ...listControlIds(id)]),
    ),
  ];
  return `${sections.join("\n\n")}\n`;
}

if (import.meta.main) {
  writeFileSync(resolvePackagePath("docs/catalog.md"), renderCatalogPage());
}
