import type { AccessEntry } from "../../engine/access.ts";
import type { AccessRole } from "../../engine/access-roles.ts";

/** Times are Unix milliseconds. */
export interface TokenRow {
  id: string;
  /** SHA-256 of the secret, which is not stored. */
  hash: string;
  name: string;
  /** Null grants access to every team and to agents without a team. */
  team: string | null;
  access: AccessRole;
  created_at: number;
  expires_at: number | null;
  revoked_at: number | null;
  used_at: number | null;
}

export interface SessionRow {
  id: string;
  /** SHA-256 of the cookie's secret, which is not stored. */
  hash: string;
  subject: string;
  name: string;
  /** A JSON array. Groups are mapped to roles at each request, so a changed mapping applies to open sessions. */
  group_names: string;
  expires_at: number;
}

export interface AccessLogRow extends Omit<AccessEntry, "time"> {
  id: string;
  created_at: number;
}

export interface ReviewRow {
  id: string;
  team: string | null;
  agent: string;
  /** The run in which the review was made. It may have been deleted. */
  run_id: string;
  /** A `Review` as JSON. */
  body: string;
  created_at: number;
  withdrawn_at: number | null;
}

export interface ServiceTables {
  tokens: TokenRow;
  sessions: SessionRow;
  access_log: AccessLogRow;
  reviews: ReviewRow;
}
