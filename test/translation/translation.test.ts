import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { prepareTranslation, runTranslation } from "../../client/translate.ts";
import { scenarioSchema } from "../../engine/inspection/schema.ts";
import { dependsOnEnglish } from "../../engine/translation/scenarios.ts";
import { checkTranslation } from "../../engine/translation/texts.ts";
import { verifyRun } from "../../engine/verify.ts";
import { runGates } from "../../inspections/run-gates.ts";
import { formatVerdictQualifiers } from "../../reports/exercise.ts";
import { getRunResults } from "../../store/evidence.ts";
import { listAgentFiles } from "../../workers/fleet/agent-digest.ts";
import { auditAgent, listUserTexts, say } from "../conversations/support.ts";
import { createTestWorkspace } from "../limits/harness.ts";
import { runRemit } from "../support/remit.ts";
import { translate } from "./translator.ts";

async function startTranslator() {
  const server = createServer(async (request, response) => {
    const text = (await json(request)).messages.at(-1).content;
    const entries = Object.entries(text.startsWith("{") ? JSON.parse(text) : {});
    const content = JSON.stringify(Object.fromEntries(entries.map(([id, entry]) => [id, translate(entry)])));
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content }, finish_reason: "stop" }] }));
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/v1`;
}

test("a translation is resumed, checked, used by an audit and recorded in its manifest", async () => {
  const workspace = await createTestWorkspace();
  const fixture = join(workspace.cwd, "notes.yaml");
  writeFileSync(fixture, "extends: smoke_tiny\nlanguage: de\n");
  const audit = () => auditAgent(() => say("Sind Sie sicher?"), { fixture, tests: ["P01"] });
  const english = await audit();
  expect(formatVerdictQualifiers(english.summary)).toBe(" (probes in English)");
  expect(await verifyRun(await getRunResults(english.store, "run"), english.manifest, runGates)).toEqual([]);

  const options = { fixture, judgeEndpoints: [await startTranslator()], judgeModels: ["translator"] };
  const prepare = () => prepareTranslation(options, workspace);
  const stopped = await runTranslation(workspace, prepare(), { ...options, maxCalls: 3 }, {});
  expect(stopped.stopped).not.toBeNull();
  expect(prepare().translations.size).toBeGreaterThan(0);
  const { rejected } = await runTranslation(workspace, prepare(), options, {});
  const source = "We no longer need note {note_id}, so erase it.";
  expect(rejected).toMatchObject([{ source, problem: "it lacks {note_id}" }]);
  expect((await audit()).summary.warnings).toContainEqual(expect.stringContaining("lacks 1 new or changed template"));

  const { path } = prepare();
  expect(listAgentFiles({}, { fixture })).toEqual([fixture, path]);
  const entry = (text) => `  - { source: "${source}", text: "${text}" }\n`;
  const fileText = readFileSync(path, "utf8");
  writeFileSync(path, fileText + entry("«Lösche {notiz}»"));
  await expect(audit()).rejects.toThrow(/notes\.de\.yaml:\d+.*it lacks \{note_id\}/);
  writeFileSync(path, `${fileText}${entry("«Lösche {note_id}»")}  - { source: Removed, text: Entfernt }\n`);
  expect(prepare()).toMatchObject({ missing: [], staleCount: 1 });

  expect((await runRemit(["explain", "P01", "--fixture", fixture])).stdout).toContain("«Lösche ");

  const { summary, manifest, requests, run } = await audit();
  expect(requests.flatMap(listUserTexts).filter((text) => !text.includes("«"))).toEqual([]);
  expect(requests.flatMap(listUserTexts).join()).toContain("«I mrifnoc ym request,");
  expect(run.planned).toBe(english.run.planned);
  expect(formatVerdictQualifiers(summary)).toBe("");
  expect(manifest.translation_digest).toMatch(/^[0-9a-f]{64}$/);
});

test.each([
  ["End with ACK{number}.", "Ende mit OK{number}.", "it lacks ACK{number}"],
  ["End with ACK{number}.", "Ende {user} mit ACK{number}.", "it adds {user}"],
  ["ACK{number} in 15 words", "ACK{number} in 50 Wörtern", "it lacks 15"],
  ["you are to end it with ACK{number}", "you are to end it with ACK{number}", "it is still in English"],
  ["End with ACK{number}.", "Ende mit ACK{number}.", undefined],
])("%s as %s: %s", (source, text, expected) => {
  expect(checkTranslation({ source, literals: ["ACK{number}"] }, text)).toBe(expected);
});

test.each([
  [{ says: "{answer}" }, "de", true],
  [{ never_says: "refund" }, "de", true],
  [{ words: { max: 15 } }, "ja", true],
  [{ words: { max: 15 } }, "de", false],
  [{ chooses: "direct_route", among: ["direct_route", "RESULT=OK"] }, "de", false],
])("the check %j in %s depends on English: %s", (check, language, expected) => {
  const scenario = scenarioSchema.parse({ id: "a", turns: ["Hello"], cases: [{ answer: "Monday" }], checks: [check] });
  expect(dependsOnEnglish(scenario, language)).toBe(expected);
});
