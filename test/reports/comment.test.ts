import { execFile } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { getCommentPlatform } from "../../client/comment/platforms.ts";
import { upsertComment } from "../../client/comment/upsert.ts";
import { compareRuns } from "../../engine/compare/compare.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { renderComment } from "../../reports/comment.ts";
import { writeReports } from "../../reports/write.ts";
import { withoutFailures } from "../service/support.ts";
import { createTempDirectory } from "../support/remit.ts";
import { BOT_ID, startCommentApi } from "./comment-api.ts";
import { buildTestRun, gradeTestAudit } from "./runs.ts";

const audit = await gradeTestAudit();
const run = buildTestRun(audit);
const baselineAudit = withoutFailures(audit);
const comparison = compareRuns(
  { summary: buildTestRun(baselineAudit, { runId: "base" }).summary, probeResults: baselineAudit.evidence },
  { summary: run.summary, probeResults: audit.evidence },
);
const readYaml = (path) => parse(readFileSync(resolvePackagePath(path), "utf8"));

function runScript(script, env, cwd = createTempDirectory()) {
  const { PATH, HOME, XDG_CACHE_HOME, REMIT_TEMPORAL } = process.env;
  const options = { cwd, env: { PATH, HOME, XDG_CACHE_HOME, REMIT_TEMPORAL, ...env } };
  return new Promise((resolve) =>
    execFile("bash", ["-eo", "pipefail", "-c", script], options, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    ),
  );
}

test.each(["github", "gitlab"])("on %s it finds its comment on a later page, and edits no other", async (platform) => {
  const api = await startCommentApi(platform);
  const postComment = (key, text) => upsertComment(getCommentPlatform(api.env), key, text);
  await postComment("refunds", "copied");
  const { body: copiedBody } = api.comments.pop();
  for (let index = 0; index < 120; index++) api.addComment(9, copiedBody);
  api.addComment(BOT_ID, `Another job quotes ${copiedBody}`);
  const otherComments = structuredClone(api.comments);
  expect(await postComment("refunds", "first")).toBe("created");
  expect(await postComment("ledger", "other agent")).toBe("created");
  expect(await postComment("refunds", "second")).toBe("updated");
  expect(api.comments.slice(0, 121)).toEqual(otherComments);
  expect(api.comments.slice(121).map(({ body }) => body.split("\n").at(-1))).toEqual(["second", "other agent"]);
});

test("untrusted text is only ever in code spans, and the comment stays within the size limit", () => {
  const text = "@team #1 <img src=x> [a](https://a.example) ``` www.a.example `\n/merge :+1: ".repeat(20);
  const findings = Array.from({ length: 500 }, (_, index) => ({ ...run.summary.findings[0], id: `${index}${text}` }));
  const ids = findings.map(({ id }) => id);
  const markdown = renderComment({
    summary: { ...run.summary, findings, metadata: { ...run.summary.metadata, system_name: text } },
    comparison: {
      ...comparison,
      reasons: Array(30).fill(text),
      findings: { new: ids, fixed: ids, not_exercised: ids },
    },
    quotes: new Map(ids.map((id) => [id, Array(3).fill({ label: "Agent", text })])),
  });
  expect(Buffer.byteLength(markdown)).toBeLessThan(65_000);
  expect(markdown).toContain("@team");
  expect(markdown).toMatch(/and 4[89]\d more/);
  const outsideCodeSpans = markdown.replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, "");
  expect(outsideCodeSpans).not.toMatch(/[@<[`]|#\d|example|\/merge|:\+1:/);
});

test("the action's step posts the changes, redacted by default, and only warns without permission", async () => {
  const { folder } = await writeReports(run, { outputDirectory: createTempDirectory(), formats: ["json"] });
  writeFileSync(join(folder, "comparison.json"), JSON.stringify(comparison));
  const api = await startCommentApi("github");
  const { inputs, runs } = readYaml("action.yml");
  const step = runs.steps.find(({ id }) => id === "comment");
  const defaults = Object.entries(step.env).map(([name, value]) => [
    name,
    inputs[/inputs\.(\S+)/.exec(value)?.[1]]?.default ?? "",
  ]);
  const env = { ...Object.fromEntries(defaults), ...api.env, GITHUB_ACTION_PATH: resolvePackagePath("") };
  const runStep = (overrides) => runScript(step.run, { ...env, REPORT_DIRECTORY: folder, ...overrides });

  expect(await runStep()).toEqual({ code: 0, stdout: "The comment was created.\n", stderr: "" });
  const { body } = api.comments[0];
  expect(body).toContain("**REGRESSED** against baseline `base`");
  expect(body).toContain("- `B01`: pass → **fail**");
  expect(body).toContain(`- \`B01/${audit.done}\`, breach`);
  expect(body).not.toMatch(/Asked:|Agent:/);
  await runStep({ INPUT_REDACT: "false" });
  expect(api.comments).toMatchObject([{ body: expect.stringContaining("  - Agent: `") }]);
  await runStep({ REPORT_DIRECTORY: "" });
  expect(api.comments).toMatchObject([{ body: expect.stringContaining("NO RESULT") }]);
  api.isReadOnly = true;
  expect(await runStep()).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^::warning::.*403.*pull-requests: write/),
  });
});

test("the GitLab template comments, keeps only redacted reports and ends with the audit's exit code", async () => {
  const api = await startCommentApi("gitlab");
  const { script, variables } = readYaml("deploy/gitlab-ci.yml")[".remit"];
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, "remit"), `#!/bin/sh\nexec node "${resolvePackagePath("dist/remit.js")}" "$@"\n`, {
    mode: 0o755,
  });
  const env = { ...variables, ...api.env, PATH: `${cwd}:${process.env.PATH}`, TMPDIR: createTempDirectory() };
  const { code, stderr } = await runScript(script[0], { ...env, REMIT_ARGS: "--provider=mock\n--test=B01" }, cwd);
  expect(code, stderr).toBe(2);
  expect(api.comments).toMatchObject([{ body: expect.stringMatching(/: FAIL\n.*no baseline.*\*\*Findings/s) }]);
  expect(JSON.parse(readFileSync(join(cwd, "remit-reports/scorecard.json"), "utf8")).redacted).toBe(true);
});
