import { compare } from "compare-versions";
import type { Plan } from "./plan.ts";

/** A plan without `remit_version` is from 0.1.0, which precedes every build that reads the field. */
export const isPlanOlderThan = ({ remit_version }: Plan, version: string): boolean =>
  remit_version === undefined || compare(remit_version, version, "<");
