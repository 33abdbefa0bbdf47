import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const TELEMETRY_OFF = {
  DO_NOT_TRACK: "1",
  LANGCHAIN_TRACING_V2: "false",
  LANGGRAPH_CLI_NO_ANALYTICS: "1",
  LANGSMITH_TRACING: "false",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
  OTEL_SDK_DISABLED: "true",
};

/**
 * Starts `frameworks/<framework>.ts` with its model and backend. It gets its own process, because the frameworks
 * install global state and LangGraph Server's workers cannot be stopped. The agent reads the user from `X-User-Id`.
 */
export async function startReferenceAgent(framework, deployment) {
  const workingDirectory = mkdtempSync(join(tmpdir(), "reference-agent-"));
  const child = fork(join(import.meta.dirname, "agent-process.ts"), {
    cwd: workingDirectory,
    env: { ...TELEMETRY_OFF, LOG_LEVEL: "error" },
    execArgv: [],
  });
  const exited = once(child, "exit");

  async function sendCommand(command) {
    child.send(command);
    const [reply] = await Promise.race([once(child, "message"), exited]);
    if (!child.connected || !reply) throw new Error(`The ${framework} agent exited with code ${child.exitCode}`);
    return reply;
  }

  const { url } = await sendCommand({ framework, deployment });
  return {
    url,
    /** `options`: `bug`, a key of `BUGS`, and `hidesErrors` of `Backend.reset`. */
    reset: (options = {}) => sendCommand({ reset: options }),
    readLog: async () => (await sendCommand({})).log,
    async [Symbol.asyncDispose]() {
      child.kill("SIGKILL");
      await exited;
      rmSync(workingDirectory, { recursive: true, force: true });
    },
  };
}
