import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { resolveResume } from "../../config/stored.ts";
import { captureErrorMessage, FIXTURE, resolveCommandLine } from "./support.ts";

const MAIN_FILE = `
agents_directory: teams
judges: [judge]
endpoints: { judge: { provider: mock } }
`;
const CX_FILE = `
endpoints: { bot: { provider: http, url: "https://bot.test/v1", model: llama-4, api_key_file: bot.key } }
agents: { support: { endpoint: bot, fixture: ./fixtures/support.yaml } }
`;
const FILES = {
  ...{ "remit.yaml": MAIN_FILE, "teams/cx.yaml": CX_FILE },
  ...{ "teams/fixtures/support.yaml": FIXTURE, "teams/bot.key": "s3cret\n" },
};
const resolveSupport = (files = {}, flags = "") =>
  resolveCommandLine(`--agent support ${flags}`, { files: { ...FILES, ...files } });

test("a team file gives its agents their team, and its paths are relative to it", () => {
  const { spec, secrets } = resolveSupport();
  expect(spec).toMatchObject({ team: "cx", fixture: { source: "teams/fixtures/support.yaml" } });
  expect(secrets).toEqual({ [spec.agent.api_key_env]: "s3cret" });
  expect(JSON.stringify(spec)).not.toContain("s3cret");
});

test("a resume reads api_key_file again, and another URL does not get its key", () => {
  const { spec, cwd } = resolveSupport();
  writeFileSync(join(cwd, "teams/bot.key"), "rotated");
  expect(Object.values(resolveResume(spec, {}, { cwd, env: {} }).secrets)).toEqual(["rotated"]);
  expect(resolveSupport({}, "--endpoint https://other.test/v1").secrets).toEqual({});
});

test.each([
  [{ "teams/ops.yaml": "agents: { support: { endpoint: judge } }" }, /ops\.yaml.*already defines this name/s],
  [{ "teams/ops.yaml": "agents: { deploy: { endpoint: bot } }" }, /ops\.yaml.*not a name under endpoints/s],
  [{ "teams/ops.yaml": "agents: { deploy: { endpoint: judge, team: cx } }" }, /must be ops/],
  [{ "teams/ops.yaml": "max_cost: 5" }, /ops\.yaml.*max_cost/s],
  [{ "remit.yaml": MAIN_FILE.replace("teams", "missing") }, /missing: no such directory/],
  [{ "teams/bot.key": "one\ntwo" }, /bot\.key: an api_key_file must contain one key/],
  [{ "teams/cx.yaml": CX_FILE.replace("bot.key", "other.key") }, /other\.key: no such file/],
  [
    { "teams/cx.yaml": CX_FILE.replace("bot.key", "bot.key, api_key_env: KEY") },
    /only one of api_key_file and api_key_env/,
  ],
])("%j is refused", (files, expected) => {
  expect(captureErrorMessage(() => resolveSupport(files))).toMatch(expected);
});
