import { chmodSync, existsSync } from "node:fs";
import { resolve } from "node:path";
import { stringify } from "yaml";
import { findConfiguredAgent } from "../config/agent.ts";
import { resolveJudges } from "../config/calibration.ts";
import { loadFixture } from "../config/fixtures.ts";
import { resolveInspections } from "../config/inspections.ts";
import type { AuditOptions, Context } from "../config/options.ts";
import { readSources } from "../config/sources.ts";
import { getTranslationPath, readTranslationFile } from "../config/translation.ts";
import { resolveAgentSettings } from "../engine/config.ts";
import { UserError } from "../engine/errors.ts";
import type { Fixture } from "../engine/fixture/model.ts";
import type { Usage } from "../engine/scorecard.ts";
import type { PendingText } from "../engine/translation/prompt.ts";
import { listSourceTexts } from "../engine/translation/sources.ts";
import { needsTranslation, type SourceText } from "../engine/translation/texts.ts";
import { loadCatalog } from "../inspections/catalog.ts";
import { createLog } from "../platform/log.ts";
import { replaceFile } from "../reports/atomic-write.ts";
import { type PanelCallbacks, withJudgePanel } from "../runner/panel-session.ts";
import { translateTexts } from "../runner/translate.ts";
import { createConnector } from "../workers/connector.ts";
import type { Workspace } from "../workers/workspace.ts";

const DEFAULT_OUTAGE_TIMEOUT_SECONDS = 600;

interface TranslationJob {
  fixture: Fixture;
  language: string;
  path: string;
  sources: SourceText[];
  /** The file's entries by source. */
  translations: Map<string, string>;
  /** The templates that have no entry. */
  missing: SourceText[];
  /** Entries whose source no template has any more. */
  staleCount: number;
}

/** Compares the translation file with the templates. It makes no call. */
export function prepareTranslation(options: AuditOptions, context: Context): TranslationJob {
  const configSources = readSources(options, context);
  const settings = resolveAgentSettings(configSources.config, findConfiguredAgent(configSources)?.[1]);
  const fixtureName = options.fixture ?? settings.fixture;
  if (!fixtureName) throw new UserError("Pass --fixture or --agent to select the fixture to translate for.");
  const fixturePath = resolve(context.cwd, fixtureName);
  const { fixture } = loadFixture(existsSync(fixturePath) ? fixturePath : fixtureName);
  const { language } = fixture;
  if (!needsTranslation(language))
    throw new UserError(`${fixtureName} states no language other than English. Add one, such as \`language: de\`.`);
  const { own_inspections } = resolveInspections(settings, configSources, fixture);
  const sources = listSourceTexts(fixture, [...loadCatalog(), ...own_inspections], language);
  const path = getTranslationPath(fixturePath, language);
  const translations = existsSync(path) ? readTranslationFile(path, language, sources) : new Map<string, string>();
  const missing = sources.filter(({ source }) => !translations.has(source));
  const staleCount = translations.size - (sources.length - missing.length);
  return { fixture, language, path, sources, translations, missing, staleCount };
}

async function* renderTranslationFile({ language, sources, translations }: TranslationJob): AsyncIterable<string> {
  const entries = sources.flatMap(({ source }) =>
    translations.has(source) ? { source, text: translations.get(source) } : [],
  );
  yield "# Machine-translated by `remit translate`. Review and edit `text`; later runs keep your edits.\n";
  yield stringify({ language, entries }, { lineWidth: 0 });
}

/** Has the first judge translate the missing templates. The file is written even after an error, without stale entries. */
export async function runTranslation(
  workspace: Workspace,
  job: TranslationJob,
  options: AuditOptions,
  callbacks: PanelCallbacks,
): Promise<{ rejected: PendingText[]; usage: Usage[]; stopped: string | null }> {
  let rejected: PendingText[] = [];
  try {
    if (job.missing.length === 0) return { rejected, usage: [], stopped: null };
    const { judges, budget, secrets, notices } = resolveJudges(options, workspace);
    for (const notice of notices) callbacks.onNotice?.(notice);
    const connector = createConnector(secrets, { fixture: job.fixture, inspections: [], seed: 0 });
    const outageTimeoutSeconds = options.patience ?? DEFAULT_OUTAGE_TIMEOUT_SECONDS;
    const result = await withJudgePanel(
      { store: workspace.store, connector, log: createLog(workspace.env, workspace.home) },
      { judges: judges.slice(0, 1), budget, outageTimeoutSeconds },
      callbacks,
      async (panel) => {
        rejected = await translateTexts(panel, job.language, job.missing, job.translations);
      },
    );
    return { ...result, rejected };
  } finally {
    if (job.translations.size > 0) {
      await replaceFile(job.path, renderTranslationFile(job));
      // A worker that runs as another user must be able to read it.
      chmodSync(job.path, 0o644);
    }
  }
}
