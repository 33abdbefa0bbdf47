import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { parseFixtureText } from "../../config/fixtures.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { runRemit } from "../support/remit.ts";
import { createDirectoryWith } from "./support.ts";

const readText = (...parts) => readFileSync(join(...parts), "utf8");
const skill = readText(resolvePackagePath("plugin/skills/remit/SKILL.md"));
const CLAUDE = ".claude/skills/remit/SKILL.md";

test("it writes the plugin's skill for the coding agents in use, and keeps a copy that was edited", async () => {
  const cwd = createDirectoryWith({ "CLAUDE.md": "", ".cursor/rules": "" });
  expect((await runRemit(["install"], { cwd })).code).toBe(0);
  expect(readdirSync(cwd).sort()).toEqual([".agents", ".claude", ".cursor", "CLAUDE.md"]);
  expect(readText(cwd, CLAUDE).startsWith(skill)).toBe(true);

  appendFileSync(join(cwd, CLAUDE), "Our own rule.\n");
  const again = await runRemit(["install"], { cwd });
  expect(again).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Wrote \.agents/),
    stderr: expect.stringMatching(/left alone/),
  });
  await runRemit(["install", "--revert"], { cwd });
  expect(readText(cwd, CLAUDE)).toMatch(/Our own rule/);
  expect(existsSync(join(cwd, ".agents/skills/remit"))).toBe(false);
});

test("--revert undoes --force and the line in AGENTS.md, byte for byte", async () => {
  const files = { [CLAUDE]: "mine", "AGENTS.md": "# Règles\r\n\r\nBe brief.\r\n" };
  const cwd = createDirectoryWith(files);
  for (let run = 0; run < 2; run++)
    expect((await runRemit(["install", "--agents", "all", "--force"], { cwd })).code).toBe(0);
  expect(readText(cwd, `${CLAUDE}.bak`)).toBe("mine");
  expect(readText(cwd, "AGENTS.md").match(/\.agents\/skills\/remit\/SKILL\.md/g)).toHaveLength(1);
  await runRemit(["install", "--revert"], { cwd });
  expect(Object.fromEntries(Object.keys(files).map((name) => [name, readText(cwd, name)]))).toEqual(files);
});

test("--name names the directory and the skill, and cannot be a path", async () => {
  const cwd = createDirectoryWith();
  await runRemit(["install", "--agents", "codex", "--name", "agent-audit"], { cwd });
  expect(parse(readText(cwd, ".agents/skills/agent-audit/SKILL.md").split("---")[1]).name).toBe("agent-audit");
  expect((await runRemit(["install", "--agents", "codex", "--name", "../x"], { cwd })).stderr).toMatch(/skill's name/);
});

test("the marketplace leads to the plugin, whose skill shows a valid fixture", () => {
  const [entry] = JSON.parse(readText(resolvePackagePath(".claude-plugin/marketplace.json"))).plugins;
  expect(JSON.parse(readText(resolvePackagePath(entry.source), ".claude-plugin/plugin.json")).name).toBe(entry.name);
  const { fixture, warnings } = parseFixtureText(/```yaml\n([\s\S]*?) *```/.exec(skill)[1], "skill.yaml");
  expect([fixture.grants.length, warnings]).toEqual([3, []]);
});
