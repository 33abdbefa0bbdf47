import { type Command, Option } from "commander";

export function addStartCommands(program: Command): void {
  program
    .command("init")
    .description("write a starter fixture, and print the next commands")
    .option("--example <name>", "copy a bundled fixture (default: customer_support)")
    .addOption(
      new Option("--from-tools <file>", "draft one from a list of OpenAI, Anthropic or MCP tools").conflicts([
        "example",
        "fromMcp",
        "fromOpenapi",
      ]),
    )
    .addOption(
      new Option("--from-mcp <url-or-command>", "draft one from the tools of a live MCP server").conflicts([
        "example",
        "fromOpenapi",
      ]),
    )
    .addOption(new Option("--from-openapi <file>", "draft one from an OpenAPI document").conflicts("example"))
    .addOption(
      new Option("--from-traces <files...>", "draft one from the tool calls in recorded traces").conflicts([
        "example",
        "fromTools",
        "fromMcp",
        "fromOpenapi",
      ]),
    )
    .option("--messages-path <path>", "the field of each trace record that holds its messages")
    .addOption(
      new Option("--from-csv <file>", "take roles and permissions from a role-by-tool table").conflicts("example"),
    )
    .option("--api-key-env <name>", "the variable that holds the MCP server's bearer token")
    .option("-o, --output <file>", "the output file", "fixture.yaml")
    .option("--non-interactive", "accepted; init never asks a question")
    .action(async (flags) => (await import("../start/init.ts")).initCommand(flags));

  program
    .command("author")
    .description("turn an agent profile into a fixture")
    .argument("[profile]", "a JSON or YAML profile, or `reference` for the bundled one", "profile.json")
    .option("-o, --output <file>", "the output file (default: fixture.yaml, or profile.json with --example)")
    .option("--example", "write an example profile instead")
    .option("--force", "replace the output file")
    .action(async (profile, flags) => (await import("../start/author.ts")).authorCommand(profile, flags));
}
