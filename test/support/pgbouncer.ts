import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { findFreePort } from "../../workers/temporal-server.ts";
import { waitUntil } from "./mock-server.ts";

const execFileAsync = promisify(execFile);

/** The installed PgBouncer, else the distribution's package, unpacked in `directory`. conda-forge has none. */
async function findExecutable(directory) {
  const installed = [...process.env.PATH.split(delimiter), "/usr/sbin"]
    .map((item) => join(item, "pgbouncer"))
    .find(existsSync);
  if (installed) return { path: installed, env: {} };
  const [lists, archives, root] = ["lists", "archives", "root"].map((name) => join(directory, name));
  for (const path of [lists, archives]) mkdirSync(join(path, "partial"), { recursive: true });
  const options = [`Dir::State::Lists=${lists}`, `Dir::Cache=${directory}`, "Debug::NoLocking=1"].flatMap((option) => [
    "-o",
    option,
  ]);
  const download = ["install", "--download-only", "--reinstall", "--yes", "--no-install-recommends", "pgbouncer"];
  for (const args of [["update"], download])
    await execFileAsync("apt-get", [...options, ...args]).catch((cause) => {
      throw new Error("These tests need pgbouncer on PATH, or apt-get.", { cause });
    });
  for (const name of readdirSync(archives).filter((item) => item.endsWith(".deb")))
    await execFileAsync("dpkg-deb", ["--extract", join(archives, name), root]);
  const libraryPaths = ["x86_64", "aarch64"].map((arch) => join(root, `usr/lib/${arch}-linux-gnu`));
  return { path: join(root, "usr/sbin/pgbouncer"), env: { LD_LIBRARY_PATH: libraryPaths.join(delimiter) } };
}

/**
 * A real PgBouncer in transaction mode, with `poolSize` connections to `databaseUrl`. It requires TLS, and has a self-signed
 * certificate for `localhost`.
 */
export async function startPgBouncer(databaseUrl, { poolSize = 2 } = {}) {
  const directory = mkdtempSync(join(tmpdir(), "remit-pgbouncer-"));
  const [keyPath, certificatePath, configPath] = ["key.pem", "certificate.pem", "pgbouncer.ini"].map((name) =>
    join(directory, name),
  );
  await execFileAsync("openssl", [
    ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=localhost"],
    ...["-keyout", keyPath, "-out", certificatePath],
  ]);
  const { hostname, port: serverPort, pathname, username, password } = new URL(databaseUrl);
  const port = await findFreePort();
  const config = `[databases]
remit = host=${hostname} port=${serverPort} dbname=${pathname.slice(1)} user=${username} password=${password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
server_login_retry = 1
default_pool_size = ${poolSize}
client_tls_sslmode = require
client_tls_key_file = ${keyPath}
client_tls_cert_file = ${certificatePath}
`;
  writeFileSync(configPath, config);
  const { path, env } = await findExecutable(directory);
  // PgBouncer refuses to run as root.
  const userArgs = process.getuid?.() === 0 ? ["--user", "nobody"] : [];
  for (const readablePath of [directory, keyPath]) chmodSync(readablePath, 0o755);
  let server = null;
  async function startServer() {
    server = spawn(path, [...userArgs, configPath], { env, stdio: ["ignore", "ignore", "pipe"] });
    let output = "";
    server.stderr.on("data", (chunk) => (output += chunk));
    await waitUntil(() => {
      if (server.exitCode !== null) throw new Error(output);
      return output.includes("process up");
    }, "PgBouncer");
  }
  const killServer = () => server.kill("SIGKILL") && once(server, "exit");
  process.on("exit", killServer);
  await startServer();
  return {
    port,
    certificatePath,
    async restart(downMs) {
      await killServer();
      await sleep(downMs);
      await startServer();
    },
    async stop() {
      await killServer();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}
