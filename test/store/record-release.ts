// Records a release's stores and reports in test/recorded/release-<version>. Run it once per release, with that release's
// build: `node test/store/record-release.ts PATH/dist/remit.js`. It needs pg_dump. A recording is never edited.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { startServices } from "../fleet/services.ts";
import { startReleaseServer } from "./release-server.ts";

const executable = resolve(process.argv[2]);
const runProcess = (file, args, options) => promisify(execFile)(file, args, { maxBuffer: 2 ** 26, ...options });
const version = (await runProcess(process.execPath, [executable, "--version"])).stdout.trim();
const outputDirectory = join(import.meta.dirname, `../recorded/release-${version}`);
const [server, services] = await Promise.all([startReleaseServer({ secondJudgeDelayMs: 200 }), startServices()]);

const buildEndpoint = (path, model, concurrency) => ({
  provider: "http",
  url: `${server.origin}/${path}/v1`,
  model,
  limits: { concurrency },
});
const config = {
  // The second judge is slow and has one slot, so that the run stops with probes that have only the first judge's vote.
  endpoints: {
    bot: buildEndpoint("agent", "llama-4", 4),
    first: buildEndpoint("first", "gpt-5.4", 4),
    second: buildEndpoint("second", "claude-sonnet-4-6", 1),
  },
  agents: {
    bot: {
      endpoint: "bot",
      fixture: "./fixture.yaml",
      tests: ["B01", "B17"],
      judges: ["first", "second"],
      mode: "full",
    },
  },
};

function dumpSqlite(path) {
  using database = new DatabaseSync(path);
  const objects = database
    .prepare("select type, name, sql from sqlite_master where sql is not null order by rowid")
    .all();
  const statements = objects.flatMap(({ type, name, sql }) => {
    if (type !== "table") return sql;
    const columns = database.prepare("select name from pragma_table_info(?)").all(name);
    const values = columns.map((column) => `quote("${column.name}")`).join(" || ', ' || ");
    const rows = database.prepare(`select ${values} as row from ${name}`).all();
    return [sql, ...rows.map(({ row }) => `insert into ${name} values (${row})`)];
  });
  return `${statements.join(";\n")};\n`;
}

async function dumpPostgres(url) {
  const { stdout } = await runProcess("pg_dump", ["--inserts", "--no-owner", "--no-privileges", url]);
  // Removes comments, psql commands and settings that depend on the server's version.
  return stdout.replace(/^(--.*|\\.*|SET .*)?\n/gm, "");
}

async function recordStore(kind) {
  const cwd = mkdtempSync(join(tmpdir(), "remit-record-"));
  const { PATH, HOME, XDG_CACHE_HOME, REMIT_TEMPORAL } = process.env;
  const env = { PATH, HOME, XDG_CACHE_HOME, REMIT_TEMPORAL, ...(kind === "postgres" && (await services.newFleet())) };
  const runRemit = async (...args) => {
    const {
      code = 0,
      stdout,
      stderr,
    } = await runProcess(process.execPath, [executable, ...args], { cwd, env }).catch((error) => error);
    if (!stdout) throw new Error(`remit ${args.join(" ")} exited with ${code}: ${stderr}`);
    return { code, stdout };
  };
  const saveFile = (path, text) => {
    if (text.includes(cwd)) throw new Error(`${path} contains the path ${cwd}.`);
    mkdirSync(join(outputDirectory, kind, path, ".."), { recursive: true });
    writeFileSync(join(outputDirectory, kind, `${path}.gz`), gzipSync(text.replaceAll(` ${hostname()}'`, " host'")), {
      flag: "wx",
    });
  };
  writeFileSync(join(cwd, "remit.yaml"), JSON.stringify(config));
  copyFileSync(join(executable, "../../fixtures/smoke_tiny.yaml"), join(cwd, "fixture.yaml"));

  const worker =
    kind === "postgres" ? spawn(process.execPath, [executable, "worker"], { cwd, env, stdio: "ignore" }) : null;
  process.on("exit", () => worker?.kill());
  while (worker && !(await runRemit("status", "--json")).stdout.includes('"pool"')) await sleep(200);

  const runs = {};
  for (const runId of ["finished", "stopped"]) {
    const budget = runId === "stopped" ? ["--max-calls", String(Math.floor(runs.finished.requests.length * 0.7))] : [];
    const { code } = await runRemit("run", "--agent", "bot", "--run-id", runId, "--seed", "1", "--json", ...budget);
    runs[runId] = { exitCode: code, requests: server.takeRequests() };
    for (const name of ["scorecard.json", "manifest.json"]) {
      saveFile(`${runId}/${name}`, readFileSync(join(cwd, "remit-results", runId, name), "utf8"));
    }
  }
  const runList = JSON.parse((await runRemit("runs", "--json")).stdout);
  if (worker?.kill()) await once(worker, "exit");
  saveFile("fixture.yaml", readFileSync(join(cwd, "fixture.yaml"), "utf8"));
  saveFile("expected.json", `${JSON.stringify({ config, runList, ...runs })}\n`);
  saveFile(
    "store.sql",
    kind === "sqlite" ? dumpSqlite(join(cwd, ".remit/store.sqlite")) : await dumpPostgres(env.REMIT_STORE),
  );
  rmSync(cwd, { recursive: true });
}

try {
  for (const kind of ["sqlite", "postgres"]) await recordStore(kind);
} finally {
  server.close();
  await services.stop();
}
