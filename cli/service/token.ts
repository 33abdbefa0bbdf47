import { getProcessContext, withWorkspace } from "../../client/runs.ts";
import { type AccessRole, ROLE_DESCRIPTIONS } from "../../engine/access-roles.ts";
import { configSchema } from "../../engine/config.ts";
import { UserError } from "../../engine/errors.ts";
import { logCommand } from "../../store/access-log.ts";
import { getStoreTime } from "../../store/clock.ts";
import { DAY_MS } from "../../store/overview.ts";
import type { TokenRow } from "../../store/schema/service.ts";
import type { Store } from "../../store/store.ts";
import { createToken, getTokenState, listTokens, revokeToken } from "../../store/tokens.ts";
import { formatTable, printLines, printToStderr } from "../print.ts";

export interface CreateTokenFlags {
  team?: string;
  run?: boolean;
  role?: AccessRole;
  days?: number;
}

const MAX_EXPIRY_DAYS = 3650;

const toIsoTimestamp = (timestampMs: number | null): string | null =>
  timestampMs === null ? null : new Date(timestampMs).toISOString();

const formatTokenScope = ({ access, team }: TokenRow): string =>
  `may ${ROLE_DESCRIPTIONS[access]}, for ${team === null ? "all agents" : `team ${team}`}`;

const logTokenChange = (store: Store, operation: string, { id, name, team, access }: TokenRow): Promise<void> =>
  logCommand(store, { action: "change", operation, team, detail: `${id} (${name}), role ${access}` });

export async function createTokenCommand(name: string, { team, run, role, days }: CreateTokenFlags): Promise<void> {
  if (!/^[^\p{Cc}]{1,100}$/u.test(name.trim()))
    throw new UserError("The token's <name> must be 1 to 100 characters, on one line.");
  // An empty --team, as from an unset shell variable, must not grant access to all teams.
  const issue = configSchema.shape.team.safeParse(team).error?.issues[0];
  if (issue) throw new UserError(`--team ${JSON.stringify(team)}: ${issue.message}.`);
  if (days && days > MAX_EXPIRY_DAYS) throw new UserError(`--days must be at most ${MAX_EXPIRY_DAYS}, got ${days}.`);
  const access = role ?? (run ? "run" : "read");
  const { token, secret } = await withWorkspace(getProcessContext(), async ({ store }) => {
    const expires_at = days ? getStoreTime() + days * DAY_MS : null;
    const newToken = await createToken(store, { name: name.trim(), team: team ?? null, access, expires_at });
    await logTokenChange(store, "remit token create", newToken.token);
    return newToken;
  });
  printToStderr(`Token ${token.id} ${formatTokenScope(token)}. It is shown only this once:`);
  printLines(secret);
}

export async function listTokensCommand({ json }: { json?: boolean }): Promise<void> {
  const tokens = (await withWorkspace(getProcessContext(), ({ store }) => listTokens(store))).map((token) => ({
    id: token.id,
    name: token.name,
    team: token.team,
    access: token.access,
    state: getTokenState(token),
    created_at: toIsoTimestamp(token.created_at),
    expires_at: toIsoTimestamp(token.expires_at),
    used_at: toIsoTimestamp(token.used_at),
  }));
  if (json) return printLines(JSON.stringify(tokens, null, 2));
  if (tokens.length === 0) return printLines("There are no tokens. `remit token create NAME` makes one.");
  const rows = tokens.map(({ id, name, team, access, state, created_at, expires_at, used_at }) => [
    ...[id, name, team ?? "(all)", access, state],
    ...[created_at, expires_at, used_at].map((time) => time?.slice(0, 10) ?? "never"),
  ]);
  printLines(formatTable([["Id", "Name", "Team", "Access", "State", "Created", "Expires", "Last used"], ...rows]));
}

export async function revokeTokenCommand(idOrSecret: string): Promise<void> {
  const { id, name } = await withWorkspace(getProcessContext(), async ({ store }) => {
    const token = await revokeToken(store, idOrSecret.trim());
    await logTokenChange(store, "remit token revoke", token);
    return token;
  });
  printLines(`Token ${id} (${name}) is revoked.`);
}
