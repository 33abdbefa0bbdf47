// No import of zod, because `remit --help` loads this file.

/** In ascending order: each role has the permissions of those before it. */
export const ACCESS_ROLES = ["results", "read", "run", "review", "admin"] as const;
export type AccessRole = (typeof ACCESS_ROLES)[number];

export const ROLE_DESCRIPTIONS: Record<AccessRole, string> = {
  results: "read results, and no transcripts",
  read: "only read",
  run: "read and run",
  review: "read, run and review",
  admin: "read, run, review and list the access log",
};

export const hasRole = (role: AccessRole, requiredRole: AccessRole): boolean =>
  ACCESS_ROLES.indexOf(role) >= ACCESS_ROLES.indexOf(requiredRole);

export const ACCESS_ACTIONS = [
  "read",
  "start",
  "cancel",
  "resume",
  "review",
  "delete",
  "change",
  "sign_in",
  "sign_out",
] as const;
export type AccessAction = (typeof ACCESS_ACTIONS)[number];
