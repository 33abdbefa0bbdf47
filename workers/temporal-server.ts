import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, connect, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "../engine/errors.ts";
import { resolvePackagePath } from "../platform/package-files.ts";

const HOST = "127.0.0.1";
const MAX_START_ATTEMPTS = 3;
const START_TIMEOUT_MS = 60_000;

export interface TemporalServer {
  port: number;
  address: string;
  exited: Promise<unknown>;
  stop(): Promise<void>;
}

export async function findFreePort(): Promise<number> {
  const server = createServer().listen(0, HOST);
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, HOST);
  try {
    await once(socket, "connect");
    // TCP self-connection: the ephemeral local port can equal `port`.
    return socket.localPort !== port;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

function killProcessGroup(leaderPid: number): void {
  try {
    process.kill(-leaderPid, "SIGKILL");
  } catch {
    // The process group is already empty.
  }
}

async function spawnServer(executable: string, port: number, extraArgs: string[]): Promise<TemporalServer> {
  const args = ["server", "start-dev", "--headless", "--ip", HOST, "--port", String(port), "--log-level", "error"];
  const settings = ["--dynamic-config-value", "frontend.enableServerVersionCheck=false"];
  const watchdog = spawn(
    process.execPath,
    [resolvePackagePath("dist/temporal-watchdog.js"), executable, ...args, ...settings, ...extraArgs],
    {
      stdio: ["pipe", "ignore", "pipe"],
      // SIGINT from the terminal must reach only Remit, which needs the server to stop the run.
      detached: true,
      windowsHide: true,
      // Excludes keys and the user's TEMPORAL_* settings for other servers.
      env: { PATH: process.env.PATH, HOME: process.env.HOME, SYSTEMROOT: process.env.SYSTEMROOT },
    },
  );
  let stderrTail = "";
  watchdog.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderrTail = (stderrTail + text).slice(-500);
  });
  let hasExited = false;
  // A killed watchdog orphans the server in the watchdog's process group.
  watchdog.on("exit", (_code, signal) => signal && watchdog.pid && killProcessGroup(watchdog.pid));
  // The server inherits the watchdog's stderr, so `close` fires only after both have exited and the port is free.
  const exited = once(watchdog, "close").then(() => {
    hasExited = true;
  });
  const stopServer = async (): Promise<void> => {
    watchdog.stdin.destroy();
    await exited;
  };
  for (const deadline = Date.now() + START_TIMEOUT_MS; !(await isListening(port)); await sleep(10)) {
    if (!hasExited && Date.now() < deadline) continue;
    await stopServer();
    throw new UserError(
      `The Temporal server (${executable}) did not start: ${stderrTail.trim() || "it wrote nothing to stderr"}`,
    );
  }
  return { port, address: `${HOST}:${port}`, exited, stop: stopServer };
}

/** Starts a server on loopback, in memory unless `args` override that. It does not outlive this process. */
export async function startTemporalServer(
  executable: string,
  { port, args = [] }: { port?: number; args?: string[] } = {},
): Promise<TemporalServer> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await spawnServer(executable, port ?? (await findFreePort()), args);
    } catch (error) {
      // Another process can bind the free port before the server does.
      if (attempt === MAX_START_ATTEMPTS) throw error;
    }
  }
}
