import type { Command } from "commander";
import { createOption, parseNonNegativeInteger } from "../flags/parsers.ts";
import type { SandboxFlags } from "../sandbox/serve.ts";

export function addSandboxCommands(program: Command): void {
  program
    .command("sandbox")
    .description("serve a fixture's tools over MCP, or receive an agent's spans, for `run --tools sandbox` or `spans`")
    .addOption(createOption("-f, --fixture <file>", "a path or a bundled name (default: the config's)"))
    .addOption(createOption("--agent <name>", "take the fixture from this agent in the config"))
    .addOption(
      createOption("--run <id>", "serve the fixture stored with this run, to resume it").conflicts([
        "fixture",
        "agent",
      ]),
    )
    .addOption(createOption("--config <file>", "default: remit.yaml"))
    .addOption(createOption("--host <address>", "off loopback it needs REMIT_SANDBOX_KEY").default("127.0.0.1"))
    .addOption(createOption("--port <n>", "0 selects a free port", parseNonNegativeInteger).default(8765))
    .option("--one-at-a-time", "for an agent that cannot forward the X-Remit-Token header")
    .addOption(
      createOption(
        "--linger <ms>",
        "attribute tool calls to a reply for this long after it (default: 0; 500 with --one-at-a-time)",
        parseNonNegativeInteger,
      ),
    )
    .addOption(
      createOption(
        "--export-interval <ms>",
        "with --tools spans: how long the agent's exporter holds a span (default: 5000)",
        parseNonNegativeInteger,
      ),
    )
    .option("--ignore-other-traces", "with --tools spans: the deployment also serves other users")
    .action(async (flags: SandboxFlags) => (await import("../sandbox/serve.ts")).serveSandboxCommand(flags));
}
