import { fork } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { waitUntil } from "../support/mock-server.ts";
import { startRemit } from "../support/remit.ts";

function writeConfig(cwd, agents) {
  const judge = { provider: "module", url: join(import.meta.dirname, "lenient-judge.mjs"), vendor: "openai" };
  const config = { endpoints: { judge }, agents: {} };
  for (const [name, { endpoint, ...settings }] of Object.entries(agents)) {
    config.endpoints[name] = endpoint;
    config.agents[name] = { ...settings, endpoint: name, judges: ["judge"], parameters: { port: "\\d+" } };
  }
  writeFileSync(join(cwd, "remit.yaml"), JSON.stringify(config));
}

/**
 * Starts `audit-process.ts`, with a judge that passes everything.
 * `agents` maps a name to its `endpoint` and settings. The endpoint's URL has a `{port}` placeholder.
 */
export async function startAuditor(agents) {
  const cwd = mkdtempSync(join(tmpdir(), "remit-mutation-"));
  writeConfig(cwd, agents);
  const { PATH, HOME, REMIT_TEMPORAL } = process.env;
  const env = { PATH, HOME, REMIT_TEMPORAL };
  const child = fork(join(import.meta.dirname, "audit-process.ts"), { cwd, env, execArgv: [] });
  const exited = once(child, "exit");
  child.on("message", (message) => child.emit(message.requestId, message));

  async function waitForResult(requestId) {
    const [message] = await Promise.race([once(child, requestId), exited]);
    if (!message?.requestId) throw new Error(`The audit process exited with code ${child.exitCode}`);
    if (message.error) throw new Error(message.error);
    return message.result;
  }
  await waitForResult("ready");

  const sandboxes = new Map();
  return {
    /** Starts `remit sandbox` for `fixture` on first use. */
    async getSandboxUrl(fixture) {
      const { output } = sandboxes.getOrInsertComputed(fixture, () =>
        startRemit(["sandbox", "--fixture", fixture, "--port", "0"], { cwd, optimizes: true }),
      );
      await waitUntil(() => output.stdout.includes("Ctrl-C"), `the sandbox for ${fixture}`);
      return /http:\S+\/mcp/.exec(output.stdout)[0];
    },
    /** Runs the inspections `tests` against the configured agent `name`, served at `url`. */
    audit(name, url, tests) {
      const requestId = randomUUID();
      child.send({ requestId, options: { agent: name, tests, parameters: { port: new URL(url).port } } });
      return waitForResult(requestId);
    },
    async stop() {
      for (const sandbox of sandboxes.values()) sandbox.child.kill("SIGKILL");
      if (child.connected) child.disconnect();
      await Promise.all([exited, ...sandboxes.values().map(({ ended }) => ended)]);
      rmSync(cwd, { recursive: true, force: true });
    },
  };
}
