import { readFileSync } from "node:fs";
import { Client, Connection, type TLSConfig } from "@temporalio/client";
import type { Secrets } from "../../engine/endpoint.ts";
import { getErrorMessage, UnavailableError, UserError } from "../../engine/errors.ts";
import { getClientTracingOptions } from "../telemetry.ts";
import { createRetryInterceptor } from "./grpc-retries.ts";

const CONNECTION_TIMEOUT_MS = 10_000;
const GRPC_METADATA_PREFIX = "TEMPORAL_GRPC_META_";

export interface TemporalSettings {
  namespace: string;
  /** Options accepted by both `Connection` and `NativeConnection`. */
  connection: { address: string; apiKey?: string; tls: TLSConfig | false; metadata: Record<string, string> };
}

function readPem(env: Secrets, name: string): Buffer | undefined {
  const [data, path] = [env[`${name}_DATA`], env[`${name}_PATH`]];
  if (data && path) throw new UserError(`Set ${name}_DATA or ${name}_PATH, not both.`);
  try {
    return path ? readFileSync(path) : data ? Buffer.from(data) : undefined;
  } catch (error) {
    throw new UserError(`${name}_PATH cannot be read: ${getErrorMessage(error)}`);
  }
}

function readTlsConfig(env: Secrets): TLSConfig | false {
  const tlsSetting = env.TEMPORAL_TLS?.trim().toLowerCase() || undefined;
  if (tlsSetting === "false" || tlsSetting === "0") return false;
  if (tlsSetting && tlsSetting !== "true" && tlsSetting !== "1")
    throw new UserError(`TEMPORAL_TLS must be true or false, got ${JSON.stringify(env.TEMPORAL_TLS)}.`);
  const [crt, key] = [readPem(env, "TEMPORAL_TLS_CLIENT_CERT"), readPem(env, "TEMPORAL_TLS_CLIENT_KEY")];
  if (!crt !== !key) throw new UserError("Set TEMPORAL_TLS_CLIENT_CERT_* and TEMPORAL_TLS_CLIENT_KEY_* together.");
  const tls = {
    clientCertPair: crt && key && { crt, key },
    serverRootCACertificate: readPem(env, "TEMPORAL_TLS_SERVER_CA_CERT"),
    serverNameOverride: env.TEMPORAL_TLS_SERVER_NAME || undefined,
  };
  return tlsSetting || env.TEMPORAL_API_KEY || Object.values(tls).some(Boolean) ? tls : false;
}

/** Reads the standard `TEMPORAL_*` environment variables. */
export function readTemporalSettings(env: Secrets): TemporalSettings {
  const address = env.TEMPORAL_ADDRESS?.trim();
  if (!address || address.includes("/"))
    throw new UserError("REMIT_STORE names a fleet, so set TEMPORAL_ADDRESS to its Temporal service, as HOST:PORT.");
  const namespace = env.TEMPORAL_NAMESPACE?.trim() || "default";
  const apiKey = env.TEMPORAL_API_KEY?.trim() || undefined;
  const headers = Object.entries(env).flatMap(([name, value]) =>
    name.startsWith(GRPC_METADATA_PREFIX) && value
      ? [[name.slice(GRPC_METADATA_PREFIX.length).toLowerCase().replaceAll("_", "-"), value]]
      : [],
  );
  const metadata = { ...(apiKey && { "temporal-namespace": namespace }), ...Object.fromEntries(headers) };
  return { namespace, connection: { address, apiKey, tls: readTlsConfig(env), metadata } };
}

export interface TemporalConnection {
  client: Client;
  /** Throws `UnavailableError` unless the service describes the namespace within `timeoutMs`. */
  checkConnection(timeoutMs?: number): Promise<void>;
  close(): Promise<void>;
}

/** Creates a client of the fleet's Temporal service. It connects lazily. */
export function openTemporal(env: Secrets): TemporalConnection {
  const { namespace, connection: options } = readTemporalSettings(env);
  const closeController = new AbortController();
  const connection = Connection.lazy({
    ...options,
    // gRPC's default backoff grows to 120 s, far longer than a server restart takes.
    channelArgs: { "grpc.max_reconnect_backoff_ms": 1000 },
    interceptors: [createRetryInterceptor(closeController.signal)],
  });
  return {
    client: new Client({ connection, namespace, ...getClientTracingOptions() }),
    async checkConnection(timeoutMs = CONNECTION_TIMEOUT_MS) {
      const describeNamespace = (): Promise<unknown> => connection.workflowService.describeNamespace({ namespace });
      await connection.withDeadline(Date.now() + timeoutMs, describeNamespace).catch((error) => {
        throw new UnavailableError(
          `Cannot use namespace ${namespace} of Temporal at ${options.address}: ${getErrorMessage(error)}`,
        );
      });
    },
    close() {
      closeController.abort();
      return connection.close();
    },
  };
}
