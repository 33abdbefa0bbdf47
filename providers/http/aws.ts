import { AwsV4Signer } from "aws4fetch";
import type { Endpoint, Secrets } from "../../engine/endpoint.ts";
import type { HttpRequest } from "./transport.ts";

/** Uses only the configured variables, never a profile, a role or instance metadata. */
export function createAwsSigner(
  aws: NonNullable<Endpoint["aws"]>,
  secrets: Secrets,
): (httpRequest: HttpRequest) => Promise<HttpRequest> {
  const settings = {
    service: "bedrock",
    region: aws.region,
    accessKeyId: secrets[aws.access_key_env]?.trim() ?? "",
    secretAccessKey: secrets[aws.secret_key_env]?.trim() ?? "",
    sessionToken: aws.session_token_env && secrets[aws.session_token_env]?.trim(),
    cache: new Map<string, ArrayBuffer>(),
  };
  return async (httpRequest) => {
    const { headers } = await new AwsV4Signer({ ...settings, ...httpRequest, method: "POST" }).sign();
    return { ...httpRequest, headers: Object.fromEntries(headers) };
  };
}
