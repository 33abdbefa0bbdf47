import {
  AlwaysOffSampler,
  AlwaysOnSampler,
  ParentBasedSampler,
  type Sampler,
  TraceIdRatioBasedSampler,
} from "@opentelemetry/sdk-trace";
import type { Secrets } from "../../engine/endpoint.ts";

const PARENT_BASED = "parentbased_";

/** The tracing SDK does not read `OTEL_TRACES_SAMPLER`. Undefined selects its default, which samples every trace. */
export function createSampler(env: Secrets, warn: (message: string) => void): Sampler | undefined {
  const name = env.OTEL_TRACES_SAMPLER?.trim().toLowerCase();
  if (!name) return undefined;
  const ratio = Number(env.OTEL_TRACES_SAMPLER_ARG?.trim() || 1);
  const rootSamplers = new Map<string, Sampler | false>([
    ["always_on", new AlwaysOnSampler()],
    ["always_off", new AlwaysOffSampler()],
    ["traceidratio", ratio >= 0 && ratio <= 1 && new TraceIdRatioBasedSampler(ratio)],
  ]);
  const root = rootSamplers.get(name.replace(PARENT_BASED, ""));
  if (root) return name.startsWith(PARENT_BASED) ? new ParentBasedSampler({ root }) : root;
  warn(
    `OTEL_TRACES_SAMPLER (${name}) is not a known sampler, or OTEL_TRACES_SAMPLER_ARG (${ratio}) is not from 0 to 1. Every trace is kept.`,
  );
  return undefined;
}
