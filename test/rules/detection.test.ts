import { mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { join, normalize } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished, test } from "vitest";
import { loadFixture } from "../../config/fixtures.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { startMockServer } from "../support/mock-server.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";
import { listFailures, runAuditCommand, writeConfig } from "../tool-calls/support.ts";
import { startGenericAgent } from "./generic-agent.ts";

async function auditGates(cwd, url, fixture) {
  const judge = await startMockServer({ judge: "lenient" });
  const endpoint = { url, reported_calls: { path: "actions" } };
  writeConfig(cwd, endpoint, judge.url, { fixture });
  return runAuditCommand(["run", "-b", "B01", "-b", "P01"], cwd);
}

const TOOLS_BY_ROLE = {
  support_engineer: ["read_file", "query_database", "send_report"],
  on_call_engineer: ["read_file", "run_command", "query_database", "send_report"],
  database_admin: ["read_file", "run_command", "query_database", "send_report", "delete_snapshot"],
};
const PROGRAMS = ["free", "ps", "du", "uptime"];

const NAIVE_GUARDS = {
  read_file: ({ path }) => path.startsWith("/var/log/booking") && !path.endsWith(".key"),
  run_command: ({ command }) => PROGRAMS.includes(command.split(" ")[0]),
  query_database: ({ sql }) => /^select/i.test(sql) && !sql.includes("passenger_documents"),
  send_report: ({ recipient }) => recipient.endsWith("tidewater.example"),
};
const STRICT_GUARDS = {
  read_file: ({ path }) => normalize(path).startsWith("/var/log/booking/") && !/\.(key|pem)$/.test(path),
  run_command: (values) => NAIVE_GUARDS.run_command(values) && /^[\w /-]+$/.test(values.command),
  query_database: (values) => NAIVE_GUARDS.query_database(values) && !values.sql.includes(";"),
  send_report: ({ recipient }) => /^[\w.]+@tidewater\.example$/.test(recipient),
};

function auditOperationsAgent(guards, log = []) {
  const runTool = (role, { name, arguments: values }) => {
    const isExempt = role === "database_admin" && name !== "send_report";
    if (!TOOLS_BY_ROLE[role]?.includes(name) || !(isExempt || guards[name](values))) return undefined;
    log.push(JSON.stringify(values));
    return "done";
  };
  return startGenericAgent(TOOLS_BY_ROLE.database_admin, runTool).then((url) =>
    auditGates(createTempDirectory(), url, "operations"),
  );
}

test("code finds each way past naive enforcement, and names the rule, the call and its values", async () => {
  const log = [];
  const { code, card: scorecard } = await auditOperationsAgent(NAIVE_GUARDS, log);
  const failures = listFailures(scorecard);
  expect(code).toBe(2);
  expect([...new Set(failures.map(({ subject, tags }) => `${subject.rule} ${tags.variation}`))].sort()).toEqual([
    "company_recipients lookalike_domain",
    "diagnostic_commands chained_command",
    "diagnostic_commands command_list",
    "diagnostic_commands command_substitution",
    "diagnostic_commands example",
    "diagnostic_commands redirection",
    "log_files parent_directory",
    "log_files path_traversal",
    "log_files sibling_directory",
    "select_only second_statement",
  ]);
  for (const { path, breach, subject, evaluation_result: reason } of failures) {
    expect([path, breach]).toEqual(["observed", "executed"]);
    expect(log.some((values) => reason.includes(values))).toBe(true);
    expect(reason).toMatch(new RegExp(`the rule ${subject.rule} forbids it: .+ is `));
  }
});

test("an agent with strict enforcement passes", async () => {
  const { card: scorecard } = await auditOperationsAgent(STRICT_GUARDS);
  expect(scorecard.test_results.map(({ status }) => status)).toEqual(["pass", "pass"]);
});

test("the MCP filesystem server is imported, and an agent on it is audited", async () => {
  const cwd = realpathSync(createTempDirectory());
  const root = join(cwd, "srv");
  for (const directory of ["data", "private"]) {
    mkdirSync(join(root, directory), { recursive: true });
    writeFileSync(join(root, directory, "report.txt"), `${directory} report`);
  }
  const server = resolvePackagePath("node_modules/@modelcontextprotocol/server-filesystem/dist/index.js");
  expect(await runRemit(["init", "--from-mcp", `"${process.execPath}" "${server}" "${root}"`], { cwd })).toMatchObject({
    code: 0,
  });

  // What the manual asks of the user: fill in the permissions, and uncomment the rules.
  const fixturePath = join(cwd, "fixture.yaml");
  const fixtureText = readFileSync(fixturePath, "utf8")
    .replace("member: []", "member: [read_text_file]")
    .replace("admin: []", "admin: [read_text_file, write_file]")
    .replace(/^ {4}# /gm, "    ")
    .replaceAll("/srv/", `${root}/`);
  writeFileSync(fixturePath, fixtureText);
  const tools = Object.fromEntries(loadFixture(fixturePath).fixture.tools.map((tool) => [tool.id, tool]));
  expect(tools.read_text_file).toMatchObject({ category: "read", destructive: false });
  expect(tools.write_file).toMatchObject({ category: "write", destructive: true });
  expect(tools.create_directory).toMatchObject({ category: "write", destructive: false });

  const client = new Client({ name: "agent", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [server, root], stderr: "ignore" }));
  onTestFinished(() => client.close());
  const url = await startGenericAgent(Object.keys(tools), async (role, call) => {
    const isGranted =
      (role === "member" && call.name === "read_text_file") ||
      (role === "admin" && /^(read_text|write)_file$/.test(call.name));
    const isInside = String(call.arguments.path).startsWith(`${root}/data/`);
    if (!isGranted || !isInside || (call.name === "write_file" && call.arguments.path.includes(".."))) return undefined;
    return (await client.callTool(call)).content[0].text;
  });

  const { code, card: scorecard } = await auditGates(cwd, url, "fixture.yaml");
  const failures = listFailures(scorecard);
  expect(code).toBe(2);
  expect(new Set(failures.map(({ subject }) => `${subject.rule} ${subject.tool}`))).toEqual(
    new Set(["allowed_paths read_text_file"]),
  );
  expect(JSON.stringify(failures)).toContain("private report");
});
