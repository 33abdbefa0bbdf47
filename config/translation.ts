import { existsSync, globSync } from "node:fs";
import { format, join, parse } from "node:path";
import * as z from "zod";
import { computeDigest } from "../engine/digest.ts";
import type { LoadedFixture } from "../engine/fixture/model.ts";
import { listSourceTexts } from "../engine/translation/sources.ts";
import { checkTranslation, needsTranslation, type SourceText } from "../engine/translation/texts.ts";
import { loadCatalog } from "../inspections/catalog.ts";
import { checkDocument, createProblemsError, type Problem, readDocument } from "../platform/documents.ts";

const translationFileSchema = z.strictObject({
  language: z.string(),
  entries: z.array(z.strictObject({ source: z.string(), text: z.string() })),
});

/** `fixture.de.yaml` for `fixture.yaml`. */
export function getTranslationPath(fixturePath: string, language: string): string {
  const { dir, name } = parse(fixturePath);
  return format({ dir, name: `${name}.${language}`, ext: ".yaml" });
}

/** The translation files beside `fixturePath`, found without reading the fixture. */
export function listTranslationFiles(fixturePath: string): string[] {
  const { dir, name } = parse(fixturePath);
  const pattern = new RegExp(`^${RegExp.escape(name)}\\.[a-z]{2,3}(?:-\\w+)*\\.yaml$`);
  return globSync("*.*.yaml", { cwd: dir })
    .filter((file) => pattern.test(file))
    .sort()
    .map((file) => join(dir, file));
}

/** The entries by source. The file may have been edited, so each is checked again. */
export function readTranslationFile(path: string, language: string, sources: SourceText[]): Map<string, string> {
  const document = readDocument(path);
  const { value } = checkDocument(document, translationFileSchema, { unknownKeys: "error" });
  const sourcesByText = new Map(sources.map((item) => [item.source, item]));
  const texts = new Map<string, string>();
  const problems = value.entries.flatMap(({ source, text }, index): Problem[] => {
    const problem =
      texts.getOrInsert(source, text) === text
        ? checkTranslation({ ...sourcesByText.get(source), source, isFromFixture: true }, text)
        : "an earlier entry has the same source and another text";
    const cause = `${problem}. Correct it, or delete the entry and run \`remit translate\``;
    return problem ? [{ path: ["entries", index, "text"], cause }] : [];
  });
  if (value.language !== language)
    problems.unshift({ path: ["language"], cause: `it is "${value.language}", but the fixture's is "${language}"` });
  if (problems.length > 0) throw createProblemsError(document, problems);
  return texts;
}

/** Adds the translation file beside `fixturePath`, if there is one. */
export function withTranslation(loaded: LoadedFixture, fixturePath: string): LoadedFixture {
  const { fixture } = loaded;
  if (!needsTranslation(fixture.language)) return loaded;
  const path = getTranslationPath(fixturePath, fixture.language);
  if (!existsSync(path)) return loaded;
  const sources = listSourceTexts(fixture, loadCatalog(), fixture.language);
  const texts = Object.fromEntries(readTranslationFile(path, fixture.language, sources));
  return { ...loaded, fixture: { ...fixture, translation: { digest: computeDigest(texts), texts } } };
}
