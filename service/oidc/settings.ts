import * as z from "zod";
import type { AccessGrant } from "../../engine/access.ts";
import { ACCESS_ROLES, hasRole } from "../../engine/access-roles.ts";
import { configSchema } from "../../engine/config.ts";
import type { Secrets } from "../../engine/endpoint.ts";
import { UserError } from "../../engine/errors.ts";
import { checkDocument, readDocument } from "../../platform/documents.ts";

export const ALL_TEAMS = "*";
const MAX_SESSION_HOURS = 720;

function isSecureUrl(text: string): boolean {
  const url = URL.parse(text);
  if (!url || url.search || url.hash || url.username) return false;
  return (
    url.protocol === "https:" || (url.protocol === "http:" && /^(localhost|127\.[\d.]+|\[::1])$/.test(url.hostname))
  );
}

const urlSchema = z.string().refine(isSecureUrl, "must be an https:// URL, or http:// on loopback, with no query");
const textSchema = z.string().trim().min(1);

const oidcFileSchema = z.strictObject({
  url: urlSchema.transform((url) => new URL(url).href.replace(/\/?$/, "/")),
  issuer: urlSchema,
  client_id: textSchema,
  client_secret_env: z
    .string()
    .regex(/^[A-Z_][A-Z\d_]*$/, "must be an environment variable's name")
    .optional(),
  client_auth: z.enum(["post", "basic"]).default("post"),
  scopes: z.array(textSchema).default(["profile", "email"]),
  groups_claim: textSchema.default("groups"),
  session_hours: z.number().positive().max(MAX_SESSION_HOURS).default(8),
  groups: z
    .array(
      z.strictObject({
        group: textSchema,
        // Required, so that an omitted team does not grant every team.
        team: z.union([z.literal(ALL_TEAMS), configSchema.shape.team.nonoptional()]),
        role: z.enum(ACCESS_ROLES),
      }),
    )
    .min(1),
});

export type OidcSettings = z.infer<typeof oidcFileSchema> & { clientSecret: string | undefined };

export function loadOidcSettings(path: string, env: Secrets): OidcSettings {
  const settings = checkDocument(readDocument(path), oidcFileSchema, { unknownKeys: "error" }).value;
  const variableName = settings.client_secret_env;
  const clientSecret = variableName && env[variableName]?.trim();
  if (variableName && !clientSecret)
    throw new UserError(`${path}: client_secret_env names ${variableName}, which is not set.`);
  return { ...settings, clientSecret };
}

/** The grants of `groupNames`, highest role first, without those that another one includes. */
export function resolveGrants({ groups }: OidcSettings, groupNames: string[]): AccessGrant[] {
  const grants = groups
    .filter(({ group }) => groupNames.includes(group))
    .map(({ team, role }) => ({ team: team === ALL_TEAMS ? null : team, access: role }))
    .sort(
      (a, b) =>
        ACCESS_ROLES.indexOf(b.access) - ACCESS_ROLES.indexOf(a.access) || (a.team ?? "").localeCompare(b.team ?? ""),
    );
  return grants.filter(
    ({ team, access }, index) =>
      !grants.slice(0, index).some((other) => (other.team ?? team) === team && hasRole(other.access, access)),
  );
}
