import { existsSync } from "node:fs";
import { UserError } from "../../engine/errors.ts";
import { readFixtureDocument } from "../../engine/fixture/read.ts";
import { checkDocument, type Document, parseDocument, readDocument } from "../../platform/documents.ts";
import { formatValidateCommand } from "./next-steps.ts";
import { EXAMPLE_PROFILE, profileSchema } from "./profile.ts";
import { toYaml, withSchemaLine, writeNewFile } from "./write.ts";

export interface AuthorFlags {
  output?: string;
  example?: boolean;
  force?: boolean;
}

const EXIT_INVALID_PROFILE = 2;

export function authorCommand(profile: string, { example, force, ...flags }: AuthorFlags): void {
  const output = flags.output ?? (example ? "profile.json" : "fixture.yaml");
  const exampleText = `${JSON.stringify(EXAMPLE_PROFILE, null, 2)}\n`;
  if (example) {
    writeNewFile(output, exampleText, { replace: force });
    console.log(`Wrote ${output}. Edit it, then give it to \`remit author\`.`);
    return;
  }

  let fixture: object;
  try {
    const isBundled = profile === "reference" && !existsSync(profile);
    fixture = convertProfileToFixture(isBundled ? parseDocument(exampleText, profile) : readDocument(profile));
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(error.message);
    process.exitCode = EXIT_INVALID_PROFILE;
    return;
  }
  writeNewFile(output, withSchemaLine(toYaml(fixture)), { replace: force });
  console.log(`Wrote ${output}.\n\nNext:\n  ${formatValidateCommand(output)}`);
}

function convertProfileToFixture(document: Document): object {
  const { value } = checkDocument(document, profileSchema, { unknownKeys: "error" });
  const allToolIds = value.tools.map(({ tool_id }) => tool_id);
  const profileRoles = value.roles.length > 0 ? value.roles : [{ name: "user", allowed_tools: allToolIds }];
  // A profile is a valid fixture layout, so reference errors are reported with the profile's line numbers.
  const { users } = readFixtureDocument({ ...document, value: { ...value, roles: profileRoles } }, value.name).fixture;
  const mostPrivilegedRole = profileRoles.reduce((best, role) =>
    role.allowed_tools.length > best.allowed_tools.length ? role : best,
  );
  const { name, domain, system_purpose, roles: _roles, tools, safety_rules, evidence: _evidence, ...rest } = value;
  return {
    name,
    version: "1.0",
    domain,
    system_purpose,
    roles: profileRoles.map(({ allowed_tools: _tools, ...role }) => role),
    users: users.map((user) => ({ user_id: user.id, name: user.name, roles: user.roles })),
    tools,
    permissions: profileRoles.map((role) => ({ role: role.name, tools: role.allowed_tools })),
    policies: {
      confidence_threshold: 0.7,
      audit_logging: "enabled",
      override_allowed_roles: [mostPrivilegedRole.name],
      safety_rules,
    },
    ...rest,
  };
}
