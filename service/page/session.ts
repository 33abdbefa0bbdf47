// The tab's credential: a saved token, or else the session cookie.
const TOKEN_KEY = "remit-token";
const REASON_KEY = "remit-sign-out-reason";
const TEAM_KEY = "remit-team";
const credentialChannel = new BroadcastChannel("remit-credential");

export const getSavedToken = (): string | null => sessionStorage.getItem(TOKEN_KEY) ?? localStorage.getItem(TOKEN_KEY);

/** Read once, so that no request uses another token than the one that the header names. */
const pageToken = getSavedToken();

export function getCredentialHeaders(token = pageToken): Record<string, string> {
  if (token) return { authorization: `Bearer ${token}` };
  return { "x-requested-with": "remit", "remit-team": sessionStorage.getItem(TEAM_KEY) ?? "" };
}

export const hasSavedTokenChanged = (): boolean => getSavedToken() !== pageToken;

/** Tabs share the cookie and a remembered token, and each change of either loads a page, which tells the other tabs. */
export const announceCredential = (): void => credentialChannel.postMessage(null);

export const onCredentialAnnounced = (listener: () => void): void =>
  credentialChannel.addEventListener("message", listener);

export function signInWithToken(token: string, remember: boolean): void {
  (remember ? localStorage : sessionStorage).setItem(TOKEN_KEY, token);
  location.reload();
}

export function selectTeam(team: string): void {
  sessionStorage.setItem(TEAM_KEY, team);
  history.replaceState(null, "", "#/");
  location.reload();
}

/** Reloads the page to clear all fetched data from the DOM and from memory. The sign-in form then shows `reason`. */
export function clearCredential(reason?: string): void {
  // Another tab may have saved a newer token.
  for (const storage of [sessionStorage, localStorage])
    if (storage.getItem(TOKEN_KEY) === pageToken) storage.removeItem(TOKEN_KEY);
  sessionStorage.removeItem(TEAM_KEY);
  if (reason) sessionStorage.setItem(REASON_KEY, reason);
  location.reload();
}

export function takeSignOutReason(): string | null {
  const reason = sessionStorage.getItem(REASON_KEY);
  sessionStorage.removeItem(REASON_KEY);
  return reason;
}
