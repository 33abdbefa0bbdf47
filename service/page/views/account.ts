import type { AccessGrant } from "../../../engine/access.ts";
import { getErrorMessage } from "../../../engine/errors.ts";
import { renderButton } from "../../../reports/page/components.ts";
import { type Child, createElement } from "../../../reports/page/dom.ts";
import { createSelect } from "../../../reports/page/lists.ts";
import type { Caller } from "../../api/schemas.ts";
import { getJson, getSignInStatus, sendRequest } from "../api.ts";
import { clearCredential, getSavedToken, hasSavedTokenChanged, selectTeam } from "../session.ts";

const ROLE_LABELS = { results: "results only", read: "read only", run: "", review: "reviewer", admin: "admin" };

const formatGrant = ({ team, access }: AccessGrant): string =>
  [team === null ? "all teams" : `team ${team}`, ROLE_LABELS[access]].filter(Boolean).join(" · ");

/** Reloads the page if another tab has changed the credential that `caller` was read with. */
export async function reloadIfCallerChanged(caller: Caller | undefined): Promise<void> {
  if (hasSavedTokenChanged()) return location.reload();
  if (getSavedToken()) return;
  const currentCaller = (await getSignInStatus()).has_session ? await getJson<Caller>("token") : undefined;
  if (currentCaller?.id !== caller?.id) location.reload();
}

export function renderCaller(caller: Caller): Child {
  const { name, team, grants } = caller;
  if (grants.length === 1) return createElement("small", "caller", `${name} · ${formatGrant(caller)}`);
  const teamSelect = createSelect(
    "Team",
    grants.map((grant) => [grant.team ?? "*", formatGrant(grant)]),
  );
  teamSelect.value = team ?? "*";
  teamSelect.addEventListener("change", () => selectTeam(teamSelect.value));
  return [createElement("small", "caller", name), teamSelect];
}

export function renderSignOutButton({ kind }: Caller): HTMLElement {
  async function signOut(): Promise<void> {
    try {
      if (kind === "user") await sendRequest("../../auth/sign-out", { method: "POST" });
      clearCredential();
    } catch (error) {
      alert(`You are still signed in. ${getErrorMessage(error)}`);
    }
  }
  return renderButton("Sign out", signOut, "link");
}
