import { createPrivateKey, createPublicKey, type KeyObject } from "node:crypto";
import { resolve } from "node:path";
import type { Config } from "../engine/config.ts";
import { UserError } from "../engine/errors.ts";
import { readText } from "../platform/documents.ts";
import type { Context } from "./options.ts";

/** `REMIT_SIGNING_KEY_FILE`, else the config's `signing_key_file`. */
export function resolveSigningKeyFile(config: Config, { cwd, env }: Context): string | undefined {
  const path = env.REMIT_SIGNING_KEY_FILE;
  if (path?.includes("-----BEGIN"))
    throw new UserError("REMIT_SIGNING_KEY_FILE must be a path, but it contains a key.");
  return path ? resolve(cwd, path) : config.signing_key_file;
}

/** Error messages omit the file's content. */
function readPemKey(path: string, description: string, parseKey: (pem: string) => KeyObject): KeyObject {
  const pem = readText(path);
  let key: KeyObject;
  try {
    key = parseKey(pem);
  } catch {
    throw new UserError(`${path}: expected ${description} in PEM format.`);
  }
  const algorithm = key.asymmetricKeyDetails?.namedCurve ?? key.asymmetricKeyType;
  if (algorithm !== "ed25519" && algorithm !== "prime256v1")
    throw new UserError(`${path}: expected an Ed25519 or ECDSA P-256 key, got ${algorithm}.`);
  return key;
}

export const readSigningKey = (path: string | undefined): KeyObject | undefined =>
  path === undefined
    ? undefined
    : // Without a `passphrase`, OpenSSL may prompt for one.
      readPemKey(path, "an unencrypted private key", (key) => createPrivateKey({ key, passphrase: "" }));

export const readPublicKey = (path: string): KeyObject => readPemKey(path, "a public key", createPublicKey);
