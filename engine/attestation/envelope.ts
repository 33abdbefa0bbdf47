// in-toto Statement v1 in a DSSE v1 envelope.
import { createHash, createPublicKey, type KeyObject, sign, verify } from "node:crypto";
import * as z from "zod";
import { parseJson } from "../text.ts";

const PAYLOAD_TYPE = "application/vnd.in-toto+json";
const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";

export const envelopeSchema = z.object({
  payloadType: z.literal(PAYLOAD_TYPE),
  payload: z.string(),
  signatures: z.array(z.object({ keyid: z.string().optional(), sig: z.string() })).max(16),
});
export type Envelope = z.infer<typeof envelopeSchema>;

const statementSchema = z.object({
  _type: z.literal(STATEMENT_TYPE),
  subject: z.array(z.object({ name: z.string(), digest: z.object({ sha256: z.string() }) })),
  predicateType: z.string(),
  predicate: z.unknown(),
});

export interface Statement<Predicate> {
  /** SHA-256 digests by subject name. */
  subjects: Map<string, string>;
  predicate: Predicate;
}

export interface PredicateType<Predicate> {
  uri: string;
  schema: z.ZodType<Predicate>;
}

/** SHA-256, in hex, over the public key in DER (SubjectPublicKeyInfo). */
export function computeKeyId(key: KeyObject): string {
  const publicKey = key.type === "public" ? key : createPublicKey(key);
  return createHash("sha256")
    .update(publicKey.export({ type: "spki", format: "der" }))
    .digest("hex");
}

/** Ed25519 takes no separate hash algorithm. */
const getHashAlgorithm = (key: KeyObject): string | null => (key.asymmetricKeyType === "ed25519" ? null : "sha256");

const encodeSignedBytes = async (payload: Buffer): Promise<Buffer> =>
  (await import("@sigstore/core")).dsse.preAuthEncoding(PAYLOAD_TYPE, payload);

export async function signStatement<Predicate>(
  type: PredicateType<Predicate>,
  { subjects, predicate }: Statement<Predicate>,
  privateKey: KeyObject,
): Promise<Envelope> {
  const subject = [...subjects].map(([name, sha256]) => ({ name, digest: { sha256 } }));
  const payload = Buffer.from(JSON.stringify({ _type: STATEMENT_TYPE, subject, predicateType: type.uri, predicate }));
  const signature = sign(getHashAlgorithm(privateKey), await encodeSignedBytes(payload), privateKey);
  return {
    payloadType: PAYLOAD_TYPE,
    payload: payload.toString("base64"),
    signatures: [{ keyid: computeKeyId(privateKey), sig: signature.toString("base64") }],
  };
}

/** Parses the payload only after a signature over it is verified. `keyid` is unauthenticated, so it is ignored. */
export async function verifyEnvelope<Predicate>(
  type: PredicateType<Predicate>,
  value: unknown,
  publicKey: KeyObject,
): Promise<Statement<Predicate> | { problem: string }> {
  const envelope = envelopeSchema.safeParse(value).data;
  if (!envelope) return { problem: `The envelope is not a DSSE envelope with payloadType ${PAYLOAD_TYPE}.` };
  const payload = Buffer.from(envelope.payload, "base64");
  const signedBytes = await encodeSignedBytes(payload);
  const isSigned = envelope.signatures.some(({ sig }) =>
    verify(getHashAlgorithm(publicKey), signedBytes, publicKey, Buffer.from(sig, "base64")),
  );
  if (!isSigned) {
    const keyId = computeKeyId(publicKey);
    return {
      problem: `The envelope has no valid signature by key ${keyId}: another key signed it, or it was altered.`,
    };
  }
  const statement = statementSchema.safeParse(parseJson(payload.toString())).data;
  const predicate = statement?.predicateType === type.uri ? type.schema.safeParse(statement.predicate).data : undefined;
  if (!statement || predicate === undefined)
    return { problem: `The envelope's payload is not an in-toto statement with predicateType ${type.uri}.` };
  return { subjects: new Map(statement.subject.map(({ name, digest }) => [name, digest.sha256])), predicate };
}

export const formatEnvelope = (envelope: Envelope): string => `${JSON.stringify(envelope, null, 2)}\n`;
