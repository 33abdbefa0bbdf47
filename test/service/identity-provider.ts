import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import Provider from "oidc-provider";

export const CLIENT = { client_id: "remit", client_secret: "client-secret-of-the-test" };

/** A real OpenID provider on loopback. Its login form is ours, because the built-in one loads a remote font. */
export async function startIdentityProvider(redirectUri, accounts) {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  // Another site than the service's 127.0.0.1, so that the browser applies SameSite to the redirect.
  const issuer = `http://localhost:${server.address().port}`;
  const provider = new Provider(issuer, {
    clients: [{ ...CLIENT, redirect_uris: [redirectUri], token_endpoint_auth_method: "client_secret_post" }],
    claims: { email: ["email", "email_verified"], profile: ["groups"] },
    cookies: { keys: ["cookie-key-of-the-test"] },
    features: { devInteractions: { enabled: false } },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_context, sub) => ({
      accountId: sub,
      claims: () => ({ sub, email: `${sub}@example.com`, email_verified: true, ...accounts[sub] }),
    }),
  });
  const handleProviderRequest = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url.startsWith("/interaction/")) return handleProviderRequest(request, response);
    if (request.method === "GET") {
      response.setHeader("content-type", "text/html");
      return response.end('<form method="post"><label>Account <input name="account"></label><button>Log in</button>');
    }
    const accountId = new URLSearchParams(await text(request)).get("account");
    if (!(accountId in accounts)) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id });
    grant.addOIDCScope("openid profile email");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });
  return { issuer, close: () => server.close().closeAllConnections() };
}
