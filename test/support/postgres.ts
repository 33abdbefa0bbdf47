import { execFile, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { chmodSync, chownSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";
import { findFreePort } from "../../workers/temporal-server.ts";

const execFileAsync = promisify(execFile);
const DEBIAN = "/usr/lib/postgresql";
const NOBODY = { uid: 65534, gid: 65534 };

const isDockerAvailable = () =>
  process.env.REMIT_TEST_POSTGRES !== "local" &&
  execFileAsync("docker", ["info"], { timeout: 10_000 }).then(
    () => true,
    () => false,
  );

async function startContainer(port, password) {
  const { GenericContainer } = await import("testcontainers");
  const container = await new GenericContainer("postgres:17-alpine")
    .withEnvironment({ POSTGRES_PASSWORD: password })
    // A fixed port, since a restart would change any other.
    .withExposedPorts({ container: 5432, host: port })
    .start();
  return { host: container.getHost(), restart: () => container.restart(), stop: () => container.stop() };
}

async function findBinDirectory(directory) {
  const versions = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin")) : [];
  const installed = [...versions, ...process.env.PATH.split(delimiter)].find((item) =>
    existsSync(join(item, "initdb")),
  );
  if (installed) return installed;
  const prefix = join(directory, "prefix");
  const source = ["--override-channels", "--channel", "conda-forge"];
  await execFileAsync("micromamba", ["create", "--yes", "--quiet", "--prefix", prefix, ...source, "postgresql"]).catch(
    (cause) => {
      throw new Error("These tests need Docker, PostgreSQL's programs or micromamba.", { cause });
    },
  );
  return join(prefix, "bin");
}

async function startLocalServer(port) {
  const directory = mkdtempSync(join(tmpdir(), "remit-postgres-"));
  const data = join(directory, "data");
  mkdirSync(data, { mode: 0o700 });
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? NOBODY : null;
  if (user) {
    chmodSync(directory, 0o755);
    chownSync(data, user.uid, user.gid);
  }
  const bin = await findBinDirectory(directory);
  const options = { ...user, cwd: data, env: { PATH: process.env.PATH, LC_ALL: "C" } };
  await execFileAsync(
    join(bin, "initdb"),
    ["-D", data, "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync"],
    options,
  );
  const args = ["-D", data, "-h", "127.0.0.1", "-p", String(port), "-k", "", "-c", "fsync=off"];
  const spawnServer = () => spawn(join(bin, "postgres"), args, { ...options, stdio: "ignore" });
  let server = spawnServer();
  // With this signal it leaves at once, and recovers at its next start as from a crash.
  const killServer = () => server.kill("SIGQUIT");
  const crashServer = () => killServer() && once(server, "exit");
  process.on("exit", killServer);
  return {
    host: "127.0.0.1",
    async restart() {
      await crashServer();
      await sleep(1000);
      server = spawnServer();
    },
    async stop() {
      await crashServer();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}

/** A real PostgreSQL: in a container when a Docker engine answers, else (or with REMIT_TEST_POSTGRES=local) from local executables. */
export async function startPostgres() {
  const [port, password] = [await findFreePort(), randomUUID()];
  const server = await ((await isDockerAvailable()) ? startContainer(port, password) : startLocalServer(port));
  const buildDatabaseUrl = (database) => `postgres://postgres:${password}@${server.host}:${port}/${database}`;
  async function executeStatement(statement) {
    for (const deadline = Date.now() + 60_000; ; await sleep(50)) {
      const client = new pg.Client(buildDatabaseUrl("postgres")).on("error", () => {});
      try {
        await client.connect();
        return await client.query(statement);
      } catch (error) {
        if (Date.now() > deadline) throw error;
      } finally {
        await client.end();
      }
    }
  }
  await executeStatement("select 1");
  let databaseCount = 0;
  return {
    /** The URL of a new, empty database. */
    async createDatabase() {
      const name = `remit_${++databaseCount}`;
      await executeStatement(`create database ${name}`);
      return buildDatabaseUrl(name);
    },
    async restart() {
      await server.restart();
      await executeStatement("select 1");
    },
    stop: server.stop,
  };
}
