import type { Command } from "commander";
import { AUTH_METHODS, EVAL_MODES, MODES } from "../../engine/settings.ts";
import { addOptionGroup, appendValue, createChoiceOption, createOption } from "../flags/parsers.ts";
import { addSendFlags } from "../run-flags.ts";

export function addSetupCommands(program: Command): void {
  const setup = program
    .command("setup")
    .description("ask about your agent, try it, and write remit.yaml")
    .action(async (flags) => (await import("../setup/setup.ts")).setupCommand(flags));
  addOptionGroup(setup, "Agent", [
    createOption("-p, --provider <name>", "http for a deployed agent; openai, anthropic and others"),
    createOption("-e, --endpoint <url>", "base URL, such as http://localhost:8000/v1"),
    createOption("-m, --model <id>", "the model to ask for"),
    createOption("--vendor <name>", "the model's vendor, if provider and model do not determine it"),
    createOption("--api-key-env <variable>", "the name of the variable that holds its key"),
    createChoiceOption("--auth-method <method>", "how the key is sent", AUTH_METHODS),
    createOption("--hooks <url>", "base URL of the agent's hooks"),
    createOption("--contained", "the agent's actions do no harm"),
    createOption("--name <name>", "the agent's name in the config and in reports (default: my-agent)"),
    createOption("-f, --fixture <file>", "its roles, tools and policies"),
    createOption("--suite <name>", "the inspections to run (default: essential)"),
  ]);
  addOptionGroup(setup, "Judges (repeat the --judge flags for a panel; they pair by position)", [
    createOption("--judge-provider <name>", "default: paired from your keys at each run", appendValue),
    createOption("--judge-model <id>", "its model", appendValue),
    createOption("--judge-endpoint <url>", "its base URL", appendValue),
    createOption("--judge-api-key-env <variable>", "the name of the variable that holds its key", appendValue),
    createOption("--judge-vendor <name>", "its model's vendor", appendValue),
    createChoiceOption("--mode <mode>", "full needs your own fixture and two independent judges", MODES),
    createChoiceOption(
      "--eval-mode <mode>",
      "deterministic uses no judge; self allows the agent's own vendor",
      EVAL_MODES,
    ),
  ]);
  addOptionGroup(setup, "Prompts and connection check", [
    createOption("--non-interactive", "ask nothing; the default without a terminal"),
    createOption("--interactive", "ask even without a terminal, reading answers from standard input"),
    createOption("--no-check", "do not send a test message to the agent and the judges"),
  ]);

  addSendFlags(
    program
      .command("send")
      .description("send the agent one message, and show its response beside what Remit parses")
      .argument("[message]", "the user's message (default: a connection check)"),
  ).action(async (message, flags) => (await import("../send/send.ts")).sendMessage(message, flags));

  program
    .command("install")
    .description("add a skill with which a coding agent builds fixtures and explains scorecards")
    .option("--agents <list>", "coding agents, with commas, or all (default: those the project uses)")
    .option("--name <name>", "the skill's name", "remit")
    .option("--dir <dir>", "the project directory", ".")
    .option("--list", "show the coding agents and where each reads skills")
    .option("--force", "rename a conflicting file to .bak")
    .option("--revert", "remove the skill, and restore any .bak")
    .action(async (flags) => (await import("../setup/install.ts")).installCommand(flags));
}
