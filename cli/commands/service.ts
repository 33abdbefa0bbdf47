import type { Command } from "commander";
import { ACCESS_ACTIONS, ACCESS_ROLES } from "../../engine/access-roles.ts";
import { createChoiceOption, createOption, parseNonNegativeInteger, parsePositiveInteger } from "../flags/parsers.ts";
import type { ServeFlags } from "../service/serve.ts";
import type { CreateTokenFlags } from "../service/token.ts";

export function addServiceCommands(program: Command): void {
  program
    .command("serve")
    .description("serve the HTTP API and the web page")
    .option("-c, --config <file>", "default: remit.yaml")
    .option("--oidc <file>", "sign users in through OpenID Connect, with the settings of this YAML file")
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .addOption(createOption("--port <n>", "0 selects a free port", parseNonNegativeInteger).default(7368))
    .addOption(createOption("--rate-limit <n>", "requests a minute for each token", parsePositiveInteger).default(3000))
    .addOption(
      createOption(
        "--start-limit <n>",
        "audits that each token may start or resume in a minute",
        parsePositiveInteger,
      ).default(60),
    )
    .action(async (flags: ServeFlags) => (await import("../service/serve.ts")).serveCommand(flags));

  const tokenSubcommand = program
    .command("token")
    .description("create, list and revoke the tokens that `remit serve` takes");
  const importTokenCommands = (): Promise<typeof import("../service/token.ts")> => import("../service/token.ts");
  tokenSubcommand
    .command("create")
    .description("create a token and print its secret once")
    .argument("<name>", "a label for the token")
    .option("--team <name>", "see only this team's agents; default: all agents")
    .option("--run", "may start, cancel and resume audits; default: read only")
    .addOption(
      createChoiceOption("--role <role>", "results has no transcripts; default: read", ACCESS_ROLES).conflicts("run"),
    )
    .addOption(createOption("--days <n>", "expire after this many days; default: never", parsePositiveInteger))
    .action(async (name: string, flags: CreateTokenFlags) =>
      (await importTokenCommands()).createTokenCommand(name, flags),
    );
  tokenSubcommand
    .command("list")
    .description("list the tokens, without their secrets")
    .option("--json", "print JSON")
    .action(async (flags: { json?: boolean }) => (await importTokenCommands()).listTokensCommand(flags));
  tokenSubcommand
    .command("revoke")
    .description("revoke a token immediately")
    .argument("<id>", "the token's id or secret")
    .action(async (id: string) => (await importTokenCommands()).revokeTokenCommand(id));

  const accessSubcommand = program.command("access").description("read the access log, and end a user's sessions");
  accessSubcommand
    .command("log")
    .description("list who started, cancelled, resumed, reviewed, deleted or read what, newest first")
    .option("--team <name>", "only this team's entries")
    .option("--agent <name>", "only this agent's entries")
    .option("--run <id>", "only this run's entries, also after its deletion")
    .option("--actor <name>", "only this actor's entries, by name or id")
    .addOption(createChoiceOption("--action <action>", "only this action", ACCESS_ACTIONS))
    .option("--from <date>", "the first day, as YYYY-MM-DD in UTC")
    .option("--to <date>", "the last day")
    .addOption(createOption("--limit <n>", "the maximum number of entries", parsePositiveInteger).default(100))
    .option("--json", "print JSON")
    .action(async (flags) => (await import("../service/access.ts")).accessLogCommand(flags));
  accessSubcommand
    .command("sign-out")
    .description("end all of a user's sessions immediately")
    .argument("<user>", "the user's name or OIDC subject, as in the access log")
    .action(async (user: string) => (await import("../service/access.ts")).signOutCommand(user));
}
