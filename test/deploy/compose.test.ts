import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { parseEnv } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { resolveAudit } from "../../config/audit.ts";
import { loadConfig } from "../../config/config.ts";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";
import { findComposeCommand } from "./compose-executable.ts";

const PASSWORDS = { POSTGRES_PASSWORD: "of-admin", REMIT_DB_PASSWORD: "of-remit", TEMPORAL_DB_PASSWORD: "of-temporal" };

let compose = [];
beforeAll(() => {
  compose = findComposeCommand();
});

/** Runs `compose config` on a copy of deploy/ that has its example files in place. */
function runComposeConfig(passwords) {
  const cwd = join(createTempDirectory(), "deploy");
  cpSync(resolvePackagePath("deploy"), cwd, { recursive: true, filter: (path) => !basename(path).endsWith(".env") });
  for (const name of [".env", "keys.env"]) cpSync(join(cwd, `${name}.example`), join(cwd, name));
  const [executable, ...args] = compose;
  const env = { PATH: process.env.PATH, HOME: process.env.HOME, ...passwords };
  return spawnSync(executable, [...args, "config", "--format", "json"], { cwd, env, encoding: "utf8" });
}

const parseServices = ({ stdout }) => JSON.parse(stdout).services;

test.each(Object.keys(PASSWORDS))("Compose refuses to start without %s", (name) => {
  const { status, stderr } = runComposeConfig({ ...PASSWORDS, [name]: undefined });
  expect(status).not.toBe(0);
  expect(stderr).toContain(name);
});

test("Compose accepts the file: pinned images, ports on loopback, and each secret only where it is needed", () => {
  const result = runComposeConfig(PASSWORDS);
  expect(result.status, result.stderr).toBe(0);
  const services = parseServices(result);
  expect(services.worker.deploy.replicas).toBe(2);
  for (const [name, { image, build, ports = [], volumes = [] }] of Object.entries(services)) {
    if (!build) expect(image, name).toMatch(/:\d+\.\d+/);
    for (const { host_ip } of ports) expect(host_ip, name).toBe("127.0.0.1");
    for (const { type, source } of volumes) expect(type === "volume" || existsSync(source), source).toBe(true);
  }
  const listServicesWith = (text) =>
    Object.keys(services).filter((name) => JSON.stringify(services[name]).includes(text));
  expect(listServicesWith("of-admin")).toEqual(["postgres"]);
  expect(listServicesWith("of-remit")).toEqual(["postgres", "service", "worker"]);
  expect(listServicesWith("of-temporal")).toEqual(["postgres", "temporal", "temporal-schema"]);
  expect(listServicesWith("ANTHROPIC_API_KEY")).toEqual(["worker"]);
});

test("Remit knows the commands and flags that the containers run", async () => {
  const { worker, service } = parseServices(runComposeConfig(PASSWORDS));
  for (const { command, environment } of [worker, service]) {
    // A store of no known kind ends the command just after its flags are read.
    const { stderr } = await runRemit(command, {
      cwd: createTempDirectory(),
      env: { ...environment, REMIT_STORE: "none" },
    });
    expect(stderr).toContain("REMIT_STORE must be a postgres:// URL");
  }
});

test("each agent of the example config resolves with the example's key variables", () => {
  const cwd = resolvePackagePath("deploy/config");
  const names = Object.keys(parseEnv(readFileSync(resolvePackagePath("deploy/keys.env.example"), "utf8")));
  const env = Object.fromEntries(names.map((name) => [name, "a-key"]));
  const { config, warnings } = loadConfig(cwd);
  expect(warnings).toEqual([]);
  const endpoints = Object.keys(config.agents).map((agent) => resolveAudit({ agent }, { cwd, env }).spec.agent.name);
  expect(endpoints).toEqual(["scripted", "support-bot"]);
});
