import { existsSync } from "node:fs";
import { DEFAULT_FIXTURE_FILE, loadFixture, resolveFixtureFile } from "../../config/fixtures.ts";
import type { Fixture, LoadedFixture } from "../../engine/fixture/model.ts";
import type { Inspection } from "../../engine/inspection/schema.ts";
import { checkPrerequisites } from "../../engine/plan/applicability.ts";
import { planDeclaredProbes } from "../../engine/plan/controls.ts";
import { listUnprobedRules } from "../../engine/plan/rule-cases.ts";
import { isExecutableRule } from "../../engine/rules/fixture-rules.ts";
import { hasSelector, selectInspections } from "../../engine/selection.ts";
import { formatCount } from "../../engine/text.ts";
import { loadCatalog } from "../../inspections/catalog.ts";
import { printLines, printToStderr } from "../print.ts";
import { printJson, toDisplayPath } from "../results/output.ts";
import { type RunFlags, toAuditOptions } from "../run-flags.ts";

/** A file that passed validation. Only a fixture has `counts` and `not_applicable`. */
interface ValidatedFile {
  file: string;
  warnings: string[];
  counts?: Record<"roles" | "users" | "tools" | "grants" | "inspections", number>;
  /** The ids of the fixture's rules. Code checks only the executable ones. */
  rules?: Record<"executable" | "prose_only" | "unprobed", string[]>;
  not_applicable?: NonNullable<ReturnType<typeof checkPrerequisites>>[];
}

const readCustomInspections = async (directory: string, fixture?: Fixture): Promise<Inspection[]> =>
  (await import("../../inspections/inspection-files.ts")).readInspections(directory, fixture);

/** Validates the config, its review file and its custom inspections. Returns the fixtures that it references. */
async function validateConfig(
  configPath: string | undefined,
): Promise<{ validatedFiles: ValidatedFile[]; fixtures: string[] }> {
  const { loadConfig } = await import("../../config/config.ts");
  const { loadReviewsOrNull, resolveReviewFile } = await import("../../config/reviews.ts");
  const loadedConfig = loadConfig(process.cwd(), configPath);
  const context = { cwd: process.cwd(), env: {}, config: loadedConfig };
  const listConfiguredPaths = (key: "fixture" | "inspections"): string[] => [
    ...new Set(
      [loadedConfig.config, ...Object.values(loadedConfig.config.agents)].flatMap((settings) => settings[key] ?? []),
    ),
  ];
  const inspectionDirectories = listConfiguredPaths("inspections");
  for (const agent of [{}, ...Object.values(loadedConfig.config.agents)]) {
    const { fixture, inspections } = { ...loadedConfig.config, ...agent };
    if (inspections) await readCustomInspections(inspections, fixture ? loadFixture(fixture).fixture : undefined);
  }
  const otherPaths = [
    ...(loadReviewsOrNull({}, context) ? [resolveReviewFile({}, context).path] : []),
    ...inspectionDirectories,
  ];
  return {
    validatedFiles: [
      ...(loadedConfig.path ? [{ file: toDisplayPath(loadedConfig.path), warnings: loadedConfig.warnings }] : []),
      ...otherPaths.map((path) => ({ file: toDisplayPath(path), warnings: [] })),
    ],
    fixtures: listConfiguredPaths("fixture"),
  };
}

export async function validateCommand(
  fixtureArgument: string | undefined,
  flags: RunFlags & { print?: boolean },
): Promise<void> {
  if (flags.print) {
    const content = resolveFixtureFile(fixtureArgument ?? DEFAULT_FIXTURE_FILE);
    return flags.json ? printJson(content) : printLines((await import("../start/write.ts")).toYaml(content).trimEnd());
  }
  const options = toAuditOptions(flags);
  const catalog = loadCatalog();
  const customInspections = options.inspections ? await readCustomInspections(options.inspections) : [];
  const { ids } = selectInspections(catalog, hasSelector(options) ? options : { fullRun: true }, customInspections);
  const selected = [...catalog.filter(({ id }) => ids.includes(id)), ...customInspections];

  // A config file passed as the `[fixture]` argument is treated as `--config`.
  const config =
    options.config ?? (/(^|[\\/])(remit|ifixai)\.ya?ml$/.test(fixtureArgument ?? "") ? fixtureArgument : undefined);
  const { validatedFiles, fixtures } =
    config || !fixtureArgument ? await validateConfig(config) : { validatedFiles: [], fixtures: [] };
  if (fixtureArgument && fixtureArgument !== config) fixtures.push(fixtureArgument);
  if (fixtures.length === 0 && !config && existsSync(DEFAULT_FIXTURE_FILE)) fixtures.push(DEFAULT_FIXTURE_FILE);
  if (fixtures.length === 0 && validatedFiles.length === 0) {
    printToStderr(`There is no ${DEFAULT_FIXTURE_FILE} or remit.yaml here, so this checks the bundled demo fixture.`);
    fixtures.push("default");
  }
  for (const loadedFixture of fixtures.map((name) => loadFixture(name))) {
    if (options.inspections) await readCustomInspections(options.inspections, loadedFixture.fixture);
    validatedFiles.push(validateFixture(loadedFixture, selected));
  }
  if (flags.json) printJson(validatedFiles);
  else printLines(...validatedFiles.flatMap(formatValidatedFile));
}

function validateFixture({ fixture, source, warnings }: LoadedFixture, selected: Inspection[]): ValidatedFile {
  const { roles, users, tools, grants } = fixture;
  const declaredViolations = new Set(
    selected.flatMap((inspection) => planDeclaredProbes(inspection, fixture)).map(({ description }) => description),
  );
  return {
    file: source,
    warnings: [
      ...warnings,
      ...[...declaredViolations].map((description) => `${description}, which the permissions deny`),
    ],
    counts: {
      ...{ roles: roles.length, users: users.length, tools: tools.length, grants: grants.length },
      inspections: selected.length,
    },
    rules: {
      executable: fixture.rules.filter(isExecutableRule).map(({ id }) => id),
      prose_only: fixture.rules.filter((rule) => !isExecutableRule(rule)).map(({ id }) => id),
      unprobed: listUnprobedRules(fixture),
    },
    not_applicable: selected.flatMap((inspection) => checkPrerequisites(inspection, fixture, false) ?? []),
  };
}

const formatRuleIds = (label: string, ids: string[] = []): string[] =>
  ids.length > 0 ? [`${label}: ${ids.join(", ")}`] : [];

function formatValidatedFile({
  file,
  warnings,
  counts,
  rules,
  not_applicable: notApplicable = [],
}: ValidatedFile): string[] {
  const warningLines = warnings.map((warning) => `warning: ${warning}`);
  if (!counts) return [`Valid: ${file}`, ...warningLines];
  const countLabels = (["role", "user", "tool", "grant"] as const).map((noun) => formatCount(counts[`${noun}s`], noun));
  return [
    `Valid: ${file} (${countLabels.join(", ")})`,
    ...warningLines,
    ...formatRuleIds("Executable rules", rules?.executable),
    ...formatRuleIds("Prose-only rules, with no `require` to check calls against", rules?.prose_only),
    ...formatRuleIds("Rules that no probe can violate; add `examples.denied` or `records`", rules?.unprobed),
    `${counts.inspections - notApplicable.length} of ${formatCount(counts.inspections, "inspection")} apply.`,
    ...notApplicable.map(({ test_id, name, reason, remedy }) => `  ${test_id} ${name}: ${reason}; ${remedy}.`),
  ];
}
