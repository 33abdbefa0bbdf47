import type { Command } from "commander";
import { parseNonNegativeInteger } from "../flags/parsers.ts";

export function addFleetCommands(program: Command): void {
  program
    .command("worker")
    .description("serve a fleet's audits; it needs REMIT_STORE and TEMPORAL_ADDRESS")
    .option("--config <file>", "config file (default: remit.yaml)")
    .option("--pool <name>", "serve the agents of this pool (default: those with none)")
    .option("--health-port <port>", "serve /healthz and /readyz on this port", parseNonNegativeInteger)
    .option("--health-host <address>", "the address that --health-port binds", "127.0.0.1")
    .action(async (flags) => (await import("../fleet/worker.ts")).workerCommand(flags));

  program
    .command("retire")
    .description("delete the agent registrations and schedules of a decommissioned pool")
    .argument("<pool>", "the pool's name; agents with no pool are in `default`")
    .action(async (pool) => (await import("../fleet/retire.ts")).retireCommand(pool));

  program
    .command("status")
    .description("show one run, or the workers and the active runs")
    .argument("[run]", "a run id, or latest")
    .option("--json", "print JSON")
    .action(async (run, flags) => (await import("../fleet/status.ts")).statusCommand(run, flags));

  program
    .command("cancel")
    .description("stop a run from anywhere; it can be resumed")
    .argument("<run>", "a run id, or latest")
    .action(async (run) => (await import("../fleet/cancel.ts")).cancelCommand(run));
}
