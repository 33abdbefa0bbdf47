import type { EndpointConfig } from "../engine/endpoint.ts";
import { UserError } from "../engine/errors.ts";
import { readText } from "../platform/documents.ts";

/** Error messages omit the file's content. */
export function readKeyFile(path: string): string {
  const key = readText(path).trim();
  if (key === "" || /[\r\n]/.test(key))
    throw new UserError(`${path}: an api_key_file must contain one key on one line, and this one does not.`);
  return key;
}

/** Reads the `api_key_file` of each endpoint whose variable is not in `variables`. Returns the keys by variable name. */
export function readEndpointKeyFiles(endpoints: EndpointConfig[], variables: object): Record<string, string> {
  return Object.fromEntries(
    endpoints.flatMap(({ api_key_file: path, api_key_env: name }) =>
      path && name && !Object.hasOwn(variables, name) ? [[name, readKeyFile(path)]] : [],
    ),
  );
}
