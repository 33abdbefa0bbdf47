import { UserError } from "../engine/errors.ts";
import type { AuditSpec } from "../engine/spec.ts";

export const createConsentError = ({ agent }: AuditSpec): UserError =>
  new UserError(
    `Probes request destructive actions, and ${agent.url} is a deployed agent that might perform them. ` +
      "Point Remit at a deployment whose actions do no harm, and confirm that with --contained.",
  );
