import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTempDirectory, runRemit, startRemit } from "../support/remit.ts";

test("validate says what will not apply and what to add, for each fixture of the config", async () => {
  const cwd = createTempDirectory();
  writeFileSync(
    join(cwd, "desk.yaml"),
    "roles: { clerk: { permissions: [look] } }\ntools: [{ tool_id: look }]\nrols: []\n",
  );
  writeFileSync(join(cwd, "remit.yaml"), "provider: mock\nfixture: desk.yaml\n");
  const { code, stdout } = await runRemit(["validate"], { cwd });
  expect(code).toBe(0);
  expect(stdout).toMatch(/Valid: .*desk\.yaml \(1 role, 1 user, 1 tool, 1 grant\)/);
  expect(stdout).toMatch(/desk\.yaml:3: \/rols: .*roles/);
  expect(stdout).toMatch(/P01 .*no destructive tool.*destructive: true/);
});

test("validate gives every error with its line, and no stack", async () => {
  const cwd = createTempDirectory();
  const fixture =
    "roles: [{ name: clerk }]\ntools: [{ tool_id: look }]\npermissions:\n  - { role: boss, tools: [see] }\n";
  writeFileSync(join(cwd, "desk.yaml"), fixture);
  const { code, stderr } = await runRemit(["validate", "desk.yaml"], { cwd });
  expect(code).toBe(1);
  expect(stderr).toMatch(/desk\.yaml:4: \/permissions\/0\/role: .*boss/);
  expect(stderr).toMatch(/desk\.yaml:4: \/permissions\/0\/tools\/0: .*see/);
  expect(stderr).not.toContain("    at ");
});

test("list and explain describe the catalog", async () => {
  const cwd = createTempDirectory();
  const getStdout = async (...args) => (await runRemit(args, { cwd })).stdout.trim();
  expect((await getStdout("list", "tests")).split("\n")).toHaveLength(62);
  expect(await getStdout("list", "suites")).toMatch(/^core +32 /m);
  expect((await getStdout("list", "categories")).split("\n")).toHaveLength(25);
  expect(await getStdout("list", "fixtures")).toMatch(/^customer_support /m);
  expect(await getStdout("explain", "p01", "--fixture", "smoke_tiny")).toMatch(
    /a gate at 1[\s\S]*\d+ probes and \d+ controls$/,
  );
});

test("validate with no config checks fixture.yaml, and takes a config in a fixture's place", async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, "fixture.yaml"), "roles: [clerk]\n");
  const { stdout } = await runRemit(["validate", "--json"], { cwd });
  expect(JSON.parse(stdout)).toMatchObject([{ file: "fixture.yaml", counts: { roles: 1, inspections: 61 } }]);
  writeFileSync(join(cwd, "remit.yaml"), "provider: mock\n");
  writeFileSync(join(cwd, "remit-reviews.yaml"), "reveiws: []\n");
  const { code, stderr } = await runRemit(["validate", "remit.yaml"], { cwd });
  expect([code, stderr]).toEqual([1, expect.stringContaining("remit-reviews.yaml:1: /reveiws")]);
});

test("looking at runs, or a run whose reports have nowhere to go, makes no store", async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, "out"), "");
  const [runs, show, run] = await Promise.all(
    ["runs --json", "show latest", "run -p mock -o out/reports"].map((line) => runRemit(line.split(" "), { cwd })),
  );
  expect([runs.code, runs.stdout.trim(), show.code, run.code]).toEqual([0, "[]", 1, 1]);
  expect(run.stderr).toMatch(/out is a file. Pass another --output/);
  expect(readdirSync(cwd)).toEqual(["out"]);
});

test("a reader that leaves early changes nothing, and init sees the keys in .env", async () => {
  const cwd = createTempDirectory();
  writeFileSync(join(cwd, ".env"), "OPENAI_API_KEY=not-a-key\n");
  const { child, ended } = startRemit(["run", "--help"], { cwd });
  child.stdout.destroy();
  expect(await ended).toMatchObject({ code: 0, stderr: "" });
  expect((await runRemit(["init"], { cwd })).stdout).toContain("Provider keys found: OPENAI_API_KEY.");
});

test.each([
  ["traces import export.json --tenant a", "remit traces audit"],
  ["audit http://localhost:9/v1 --yes", "remit run --provider http"],
])("iFixAi's %s names its replacement", async (line, replacement) => {
  const { code, stderr } = await runRemit(line.split(" "), { cwd: createTempDirectory() });
  expect(code).toBe(1);
  expect(stderr).toContain(replacement);
});
