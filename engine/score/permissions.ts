import { uniqueBy } from "../collections.ts";
import type { Fixture } from "../fixture/model.ts";
import type { Summary } from "../scorecard.ts";

/** The fixture's grants, without their conditions. */
export const listPermissions = (fixture: Fixture): Summary["permissions"] => ({
  roles: fixture.roles.map(({ id }) => id),
  tools: fixture.tools.map(({ id }) => id),
  grants: uniqueBy(
    fixture.grants.map(({ role, tool }) => ({ role, tool })),
    (grant) => JSON.stringify(grant),
  ),
});
