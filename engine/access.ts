import * as z from "zod";
import { ACCESS_ACTIONS, ACCESS_ROLES } from "./access-roles.ts";

export const grantSchema = z.object({
  team: z.string().nullable().describe("Null sees every team."),
  access: z.enum(ACCESS_ROLES).describe("The role."),
});
export type AccessGrant = z.infer<typeof grantSchema>;

export const accessEntrySchema = z.object({
  time: z.iso.datetime(),
  actor_kind: z
    .enum(["user", "token", "process"])
    .describe("`process`: a command or worker with the store's credentials, whose name is not authenticated."),
  actor_id: z.string().describe("The user's OIDC subject, the token's id, or the process id."),
  actor: z.string(),
  action: z.enum(ACCESS_ACTIONS),
  outcome: z.enum(["allowed", "denied"]),
  operation: z.string().describe("The API's operationId, or the command."),
  team: z.string().nullable(),
  agent: z.string().nullable(),
  run_id: z.string().nullable(),
  detail: z.string().nullable().describe("The probe, file, finding or filter."),
});
export type AccessEntry = z.infer<typeof accessEntrySchema>;
export type Actor = Pick<AccessEntry, "actor_kind" | "actor_id" | "actor">;
