import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { resolvePackagePath } from "../../platform/package-files.ts";
import { createTempDirectory, runRemit } from "../support/remit.ts";

/** The real server, behind a front that answers its first gRPC call as a frontend does while it starts. */
const buildSlowServerScript = (real, markerPath) => `#!${process.execPath}
const { spawn } = require("node:child_process");
const { existsSync, writeFileSync } = require("node:fs");
const http2 = require("node:http2");
const net = require("node:net");

const args = process.argv.slice(2);
const at = args.indexOf("--port") + 1;
const front = Number(args[at]);
const refuser = http2.createServer().on("stream", (stream) => {
  writeFileSync(${JSON.stringify(markerPath)}, "");
  const status = { "grpc-status": "14", "grpc-message": "Frontend is not healthy yet" };
  stream.respond({ ":status": 200, "content-type": "application/grpc", ...status }, { endStream: true });
});
const relay = net.createServer((socket) => {
  const behind = net.connect(existsSync(${JSON.stringify(markerPath)}) ? Number(args[at]) : refuser.address().port, "127.0.0.1");
  for (const end of [socket, behind]) end.on("error", () => {});
  socket.pipe(behind).pipe(socket);
});
const openWhenUp = () =>
  net
    .connect(Number(args[at]), "127.0.0.1", () => relay.listen(front, "127.0.0.1"))
    .on("error", () => setTimeout(openWhenUp, 20));

refuser.listen(0, "127.0.0.1");
const free = net.createServer().listen(0, "127.0.0.1", () => {
  args[at] = String(free.address().port);
  free.close(() => {
    spawn(process.execPath, [...${JSON.stringify([resolvePackagePath("dist/temporal-watchdog.js"), real])}, ...args]);
    openWhenUp();
  });
});
`;

test("a run waits for a Temporal server that listens before it serves", async () => {
  const cwd = createTempDirectory();
  const [executable, refused] = [join(cwd, "temporal.cjs"), join(cwd, "refused")];
  writeFileSync(executable, buildSlowServerScript(process.env.REMIT_TEMPORAL, refused), { mode: 0o755 });
  const args = ["run", "--provider", "mock", "--fixture", "smoke_tiny", "-b", "B06"];
  const { code, stderr } = await runRemit(args, { cwd, env: { REMIT_TEMPORAL: executable } });
  expect(existsSync(refused)).toBe(true);
  expect(code, stderr).toBe(0);
});
