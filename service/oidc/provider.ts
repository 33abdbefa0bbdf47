// The authorization code flow, with PKCE, state and nonce. The provider's tokens are discarded after the sign-in.
import * as oidc from "openid-client";
import type { OidcSettings } from "./settings.ts";

const REQUEST_TIMEOUT_SECONDS = 10;

interface SignInChecks {
  state: string;
  nonce: string;
  codeVerifier: string;
}

export interface Identity {
  subject: string;
  name: string;
  /** Null when the provider sent no groups claim. */
  groupNames: string[] | null;
}

export interface IdentityProvider {
  startSignIn(): Promise<{ url: string; checks: SignInChecks }>;
  /** `search` is the query string of the provider's redirect. */
  finishSignIn(search: string, checks: SignInChecks): Promise<Identity>;
}

type Claims = Record<string, unknown>;

/** `claimName` is a claim's name, which may contain dots, or else a path such as `realm_access.roles`. */
function readGroupNames(claims: Claims, claimName: string): string[] | null {
  const value =
    claims[claimName] ?? claimName.split(".").reduce<unknown>((parent, key) => (parent as Claims)?.[key], claims);
  return value === undefined || value === null ? null : [value].flat().filter((name) => typeof name === "string");
}

/** An unverified email address is not used, since the user may have chosen another person's. */
function readUserName({ email, email_verified, preferred_username, sub }: Claims): string {
  const names = [String(email_verified) === "false" ? undefined : email, preferred_username, sub];
  return String(names.find((name) => typeof name === "string" && /^[^\p{Cc}]{1,320}$/u.test(name.trim())));
}

export function createIdentityProvider(settings: OidcSettings): IdentityProvider {
  const { issuer, client_id, clientSecret, client_auth, scopes, groups_claim } = settings;
  const redirectUri = `${settings.url}auth/callback`;
  const createSecretAuth = client_auth === "basic" ? oidc.ClientSecretBasic : oidc.ClientSecretPost;
  const clientAuth = clientSecret ? createSecretAuth(clientSecret) : oidc.None();
  const execute = new URL(issuer).protocol === "http:" ? [oidc.allowInsecureRequests] : [];
  let discovery: Promise<oidc.Configuration> | undefined;

  /** Runs at the first sign-in, so that the service starts, and tokens work, while the provider is down. */
  function discoverProvider(): Promise<oidc.Configuration> {
    discovery ??= oidc
      .discovery(new URL(issuer), client_id, undefined, clientAuth, { execute, timeout: REQUEST_TIMEOUT_SECONDS })
      .catch((error) => {
        discovery = undefined;
        throw error;
      });
    return discovery;
  }

  return {
    async startSignIn() {
      const checks = {
        state: oidc.randomState(),
        nonce: oidc.randomNonce(),
        codeVerifier: oidc.randomPKCECodeVerifier(),
      };
      const { href } = oidc.buildAuthorizationUrl(await discoverProvider(), {
        redirect_uri: redirectUri,
        scope: [...new Set(["openid", ...scopes])].join(" "),
        state: checks.state,
        nonce: checks.nonce,
        code_challenge: await oidc.calculatePKCECodeChallenge(checks.codeVerifier),
        code_challenge_method: "S256",
      });
      return { url: href, checks };
    },
    async finishSignIn(search, { state, nonce, codeVerifier }) {
      const configuration = await discoverProvider();
      const tokens = await oidc.authorizationCodeGrant(configuration, new URL(redirectUri + search), {
        expectedState: state,
        expectedNonce: nonce,
        pkceCodeVerifier: codeVerifier,
        idTokenExpected: true,
      });
      const idToken = tokens.claims() as oidc.IDToken;
      // Some providers put the groups and the name in the userinfo response only.
      const isComplete = readGroupNames(idToken, groups_claim) !== null && readUserName(idToken) !== idToken.sub;
      const userInfo =
        !isComplete && configuration.serverMetadata().userinfo_endpoint
          ? await oidc.fetchUserInfo(configuration, tokens.access_token, idToken.sub)
          : {};
      const claims = { ...userInfo, ...idToken };
      return { subject: idToken.sub, name: readUserName(claims), groupNames: readGroupNames(claims, groups_claim) };
    },
  };
}
