import { setFlagsFromString } from "node:v8";

/** By default V8 lets the heap grow to four times the live size, which dominates a large run's memory use. */
export function limitHeapGrowth(): void {
  setFlagsFromString("--heap-growing-percent=25");
  // Too late for the main thread, but it applies to the workflow thread.
  setFlagsFromString("--max-semi-space-size=8");
}
