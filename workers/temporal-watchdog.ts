// Runs the Temporal server until stdin closes. The pipe closes whenever the parent exits, even on SIGKILL, which would
// otherwise orphan the server.
import { spawn } from "node:child_process";

const [executable = "", ...args] = process.argv.slice(2);
const server = spawn(executable, args, { stdio: ["ignore", "ignore", "inherit"] });
// The server has no state that a graceful shutdown would save.
const killServer = (): boolean => server.kill("SIGKILL");

process.stdin.on("close", killServer).resume();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, killServer);
server.on("close", (code) => process.exit(code ?? 1));
server.on("error", ({ message }) => console.error(message));
