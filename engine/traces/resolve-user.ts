import type { TraceConversation } from "./readers/index.ts";
import type { EvaluatedConversation, TraceSpec } from "./trace-run.ts";

type UserResolution = { user: NonNullable<EvaluatedConversation["user"]> } | { user: null; reason: string };

/** What the trace records takes precedence over the fixture's user with that id, and both over `--role` and `--user`. */
export function resolveUser(
  { id: recordedId, roles: recordedRoles, attributes }: NonNullable<TraceConversation["user"]>,
  { fixture: { fixture }, defaultRoles, defaultUser }: TraceSpec,
): UserResolution {
  const id = recordedId ?? (recordedRoles ? undefined : defaultUser);
  const fixtureUser = fixture.users.find((user) => user.id === id);
  const namedRoles = recordedRoles ?? fixtureUser?.roles ?? defaultRoles;
  if (!namedRoles) {
    const reason =
      id === undefined
        ? "the trace names no user; pass --role or --user"
        : "the trace's user has no roles and is not in the fixture's `users`; add the user, or pass --role";
    return { user: null, reason };
  }
  // An identity provider also reports groups that mean nothing to the agent.
  const roles = namedRoles.filter((role) => fixture.roles.some((known) => known.id === role));
  if (roles.length === 0 && namedRoles.length > 0)
    return { user: null, reason: "none of the user's roles is in the fixture's `roles`" };
  // Without an id, a rule that reads `user.id` is unknown and not violated.
  const identity = id === undefined ? {} : { id, name: fixtureUser?.name ?? id };
  return { user: { ...identity, roles, attributes: { ...fixtureUser?.attributes, ...attributes } } };
}
