import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { UserError } from "../engine/errors.ts";

/** For each `sslmode`, the modes to try in order. The driver has no fallback of its own. `no-verify` is the driver's. */
const ATTEMPTED_MODES = new Map([
  ["disable", ["disable"]],
  ["allow", ["disable", "require"]],
  ["prefer", ["require", "disable"]],
  ["require", ["require"]],
  ["verify-ca", ["verify-ca"]],
  ["verify-full", ["verify-full"]],
  ["no-verify", ["prefer"]],
]);
const TLS_VARIABLES = { sslmode: "PGSSLMODE", sslrootcert: "PGSSLROOTCERT", sslcert: "PGSSLCERT", sslkey: "PGSSLKEY" };

/** The connection strings to try in order, so that the TLS settings of `url` mean what they do in libpq. */
export function listConnectionStrings(url: string): string[] {
  // `URL` rejects the empty host of a Unix socket address.
  const [, address, query] = /^([^?]*)\??(.*)$/s.exec(url) as string[];
  const parameters = new URLSearchParams(query);
  // The driver's own `ssl` parameter keeps the driver's meaning.
  if (parameters.has("ssl") && !parameters.has("sslmode")) return [url];
  for (const [name, variable] of Object.entries(TLS_VARIABLES))
    if (!parameters.has(name) && process.env[variable]) parameters.set(name, process.env[variable]);

  const usesSystemRoots = parameters.get("sslrootcert") === "system";
  const mode = parameters.get("sslmode") ?? (usesSystemRoots ? "verify-full" : "prefer");
  const attemptedModes = ATTEMPTED_MODES.get(mode);
  if (!attemptedModes) {
    throw new UserError(
      `The sslmode of REMIT_STORE is ${JSON.stringify(mode)}; expected disable, allow, prefer, require, verify-ca or verify-full.`,
    );
  }
  if (usesSystemRoots && mode !== "verify-full")
    throw new UserError(`sslrootcert=system in REMIT_STORE needs sslmode=verify-full, but sslmode is ${mode}.`);
  const defaultRootPath = join(homedir(), ".postgresql", "root.crt");
  if (usesSystemRoots) parameters.delete("sslrootcert");
  else if (!parameters.has("sslrootcert") && existsSync(defaultRootPath))
    parameters.set("sslrootcert", defaultRootPath);
  if (mode === "verify-ca" && !parameters.has("sslrootcert"))
    throw new UserError("sslmode=verify-ca in REMIT_STORE needs sslrootcert, the path of the CA's certificate.");

  return attemptedModes.map((sslmode) => {
    const overridden = { ...Object.fromEntries(parameters), sslmode, uselibpqcompat: "true" };
    return `${address}?${new URLSearchParams(overridden)}`;
  });
}

/** True if the server has no TLS, or if it or PgBouncer accepts this client only with the other setting. */
export const isTlsModeRejection = ({ code, message }: NodeJS.ErrnoException): boolean =>
  code === "28000" || /does not support SSL|SSL required/.test(message);
