import { createHash } from "node:crypto";

/** SHA-256, in hex, over the concatenated `chunks`. */
export async function computeStreamDigest(chunks: AsyncIterable<string | Buffer> | Buffer[]): Promise<string> {
  const hash = createHash("sha256");
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}
