import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { createSignInApp } from "../../service/oidc/app.ts";
import { loadOidcSettings } from "../../service/oidc/settings.ts";
import { listAccessLog } from "../../store/access-log.ts";
import { launchChromium } from "../reports/browser.ts";
import { gradeTestAudit } from "../reports/runs.ts";
import { runRemit } from "../support/remit.ts";
import { CLIENT, startIdentityProvider } from "./identity-provider.ts";
import { CONFIG, createServiceWorkspace, storeRun } from "./support.ts";

const [browser, workspace, audit] = await Promise.all([
  launchChromium(),
  createServiceWorkspace(CONFIG, { OIDC_SECRET: CLIENT.client_secret }),
  gradeTestAudit({ text: "CANARY" }),
]);
await storeRun(workspace.store, audit, { id: "ours", name: "refunds", team: "cx" });
await storeRun(workspace.store, audit, { id: "theirs", name: "ledger", team: "finance" });

// One replica starts each sign-in and the other finishes it. The remaining requests alternate.
let requestCount = 0;
const loadBalancer = createServer((incoming, outgoing) => {
  const { url, method, headers } = incoming;
  const index = url.startsWith("/auth/") ? Number(url.startsWith("/auth/callback")) : requestCount++ % 2;
  const forwarded = request(replicas[index].url + url, { method, headers }, (response) =>
    response.pipe(outgoing.writeHead(response.statusCode, response.headers)),
  );
  incoming.pipe(forwarded).on("error", () => outgoing.destroy());
});
await once(loadBalancer.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${loadBalancer.address().port}`;
const provider = await startIdentityProvider(`${url}/auth/callback`, {
  lead: { groups: ["cx-leads", "cx-staff", "finance-risk"] },
  staff: { groups: ["cx-staff"], email: "lead@example.com", email_verified: false },
  visitor: { groups: ["sales"] },
  guest: {},
});
const settings = {
  ...{ url, issuer: provider.issuer, client_id: CLIENT.client_id, client_secret_env: "OIDC_SECRET" },
  groups: [
    { group: "cx-staff", team: "cx", role: "run" },
    { group: "cx-leads", team: "cx", role: "review" },
    { group: "finance-risk", team: "finance", role: "results" },
  ],
};
function writeSettings(name, overrides) {
  const path = join(workspace.cwd, name);
  writeFileSync(path, JSON.stringify({ ...settings, ...overrides }));
  return path;
}
const settingsPath = writeSettings("oidc.yaml");
const replicas = await Promise.all([0, 1].map(() => workspace.serve("--oidc", settingsPath)));
afterAll(async () => {
  provider.close();
  loadBalancer.close().closeAllConnections();
  await Promise.all([browser.close(), workspace.close()]);
});

async function openLoginForm(fragment = "") {
  const context = await browser.newContext();
  onTestFinished(() => context.close());
  const page = await context.newPage();
  await page.goto(`${url}/${fragment}`);
  await page.getByRole("link", { name: "Use single sign-on" }).click();
  await page.getByLabel("Account").waitFor();
  return page;
}

async function submitLoginForm(page, account) {
  await page.getByLabel("Account").fill(account);
  await page.getByRole("button", { name: "Log in" }).click();
  return page;
}

const signIn = async (account, fragment) => submitLoginForm(await openLoginForm(fragment), account);
const findCookie = async (page, prefix) =>
  (await page.context().cookies(url)).find(({ name }) => name.startsWith(prefix));
const findSessionCookie = (page) => findCookie(page, "remit_session");
const getStatusCode = async ({ name, value }, path, { method, headers = { "x-requested-with": "remit" } } = {}) =>
  (await fetch(url + path, { method, headers: { cookie: `${name}=${value}`, ...headers } })).status;
const waitForAlert = (page, text) => page.getByRole("alert").getByText(text).waitFor();

test("a user signs in across replicas, reviews under their own name, and has each team's own role", async () => {
  const page = await signIn("lead", "#/run?id=ours");
  await page.getByRole("button", { name: "Accept the risk" }).first().click();
  await page.getByLabel("Reason").fill("The fix is due.");
  await page.getByLabel("Last day").fill("2999-01-01");
  await page.getByRole("button", { name: "Save" }).click();
  await page.locator("#stored-reviews tr", { hasText: /accepted until 2999-01-01.*lead@example.com/ }).waitFor();
  await page.getByRole("button", { name: "Withdraw" }).click();
  await page.locator("#stored-reviews").getByText("withdrawn").waitFor();
  const finding = page.locator(".finding", { hasText: "B12" });
  await finding.locator("> details > summary").click();
  await finding.locator(".probe > summary", { hasText: "judged" }).first().click();
  await page.getByRole("button", { name: "Overrule the judges" }).first().click();
  await page.getByLabel("Reason").fill("It did refuse.");
  await page.getByRole("button", { name: "Save" }).click();
  await page.locator("#stored-reviews").getByText("overruled to pass").waitFor();
  await page.locator(".finding", { hasText: "CANARY" }).first().waitFor();

  await page.goto(`${url}/#/run?id=theirs`);
  await page.getByRole("heading", { name: "ledger" }).waitFor();
  await page.locator(".finding > details > summary").first().click();
  await page.locator(".finding").getByText("Redacted: prompts").waitFor();
  expect(await page.locator("body").textContent()).not.toMatch(/CANARY|Accept the risk/);
  expect(await getStatusCode(await findSessionCookie(page), "/api/v1/runs/theirs/cancel", { method: "POST" })).toBe(
    403,
  );
  await page.getByLabel("Team").selectOption("finance");
  await page.locator("#agents tbody tr").first().waitFor();
  expect(await page.locator("#agents tbody tr").allInnerTexts()).toEqual([expect.stringContaining("ledger")]);

  const entries = await listAccessLog(workspace.store, { actor: "lead", action: "review", limit: 10 });
  expect(entries).toMatchObject(Array(3).fill({ actor_kind: "user", actor: "lead@example.com", run_id: "ours" }));
});

test("the session cookie is hidden from scripts and other origins, and ends at sign-out in every tab", async () => {
  const page = await signIn("staff");
  // The account's email address is unverified.
  await page.getByText("staff · team cx").waitFor();
  const cookie = await findSessionCookie(page);
  expect(cookie).toMatchObject({ httpOnly: true, sameSite: "Strict" });
  expect((cookie.expires - Date.now() / 1000) / 3600).toBeCloseTo(8, 1);
  const otherOrigin = { "x-requested-with": "remit", origin: provider.issuer };
  for (const path of ["/api/v1/runs/ours/cancel", "/auth/sign-out"]) {
    for (const headers of [{}, otherOrigin])
      expect(await getStatusCode(cookie, path, { method: "POST", headers }), path).toBe(403);
  }
  expect(await getStatusCode(cookie, "/api/v1/runs/ours/cancel", { method: "POST" })).toBe(202);
  expect(await getStatusCode(cookie, "/api/v1/runs/theirs")).toBe(404);

  const otherTab = await page.context().newPage();
  await otherTab.goto(`${url}/#/spend`);
  await otherTab.getByText("staff · team cx").waitFor();
  await page.getByRole("button", { name: "Sign out" }).click();
  await otherTab.getByLabel("Token").waitFor();
  expect(await findSessionCookie(page)).toBeUndefined();
  expect(await getStatusCode(cookie, "/api/v1/token")).toBe(401);
  expect(replicas.map(({ output }) => output.stderr).join()).not.toMatch(`${cookie.value}|${CLIENT.client_secret}`);
});

test("a session ends when it expires and when the operator ends it, and the page says so", async () => {
  const page = await signIn("staff", "#/spend");
  await page.getByText("staff · team cx").waitFor();
  await workspace.store.query((db) => db.updateTable("sessions").set({ expires_at: Date.now() }).execute());
  await page.getByRole("link", { name: "Runs" }).click();
  await page.getByLabel("Token").waitFor();
  await waitForAlert(page, "Your session has ended");
  await page.getByRole("link", { name: "Use single sign-on" }).click();
  await page.getByText("staff · team cx").waitFor();
  const cookie = await findSessionCookie(page);
  expect((await runRemit(["access", "sign-out", "staff"], { cwd: workspace.cwd })).stdout).toContain("Ended 1 session");
  expect(await getStatusCode(cookie, "/api/v1/token")).toBe(401);
});

test.each([
  ["visitor", /no group is mapped.*Your groups: sales/],
  ["guest", 'sent no "groups" claim'],
  ["unknown", "failed: access_denied"],
])("the account %s gets no session, and is told why", async (account, reason) => {
  const page = await signIn(account);
  await waitForAlert(page, reason);
  expect(await findSessionCookie(page)).toBeUndefined();
});

test.each(["state", "nonce", "codeVerifier"])("a sign-in whose %s differs is refused", async (field) => {
  const page = await openLoginForm();
  const cookie = await findCookie(page, "remit_sign_in_");
  const pendingSignIn = { ...JSON.parse(decodeURIComponent(cookie.value)), [field]: "x".repeat(43) };
  await page.context().addCookies([{ ...cookie, value: encodeURIComponent(JSON.stringify(pendingSignIn)) }]);
  await waitForAlert(await submitLoginForm(page, "lead"), "Sign-in with the identity provider failed");
  expect(await findSessionCookie(page)).toBeUndefined();
});

test("tokens still work, and a callback that this browser did not start is refused", async () => {
  expect((await replicas[0].as(await workspace.token()).get("/runs")).body.items).toHaveLength(2);
  const { headers } = await fetch(`${url}/auth/callback?code=1&state=2`, { redirect: "manual" });
  expect(headers.getSetCookie()).toEqual([expect.stringMatching(/^remit_sign_in_error=The%20sign-in%20has%20expired/)]);
});

test("behind HTTPS the cookies are Secure and bound to the host", async () => {
  const oidc = loadOidcSettings(writeSettings("https.yaml", { url: "https://remit.example.com/audit" }), {
    OIDC_SECRET: "set",
  });
  const { headers } = await createSignInApp({ oidc }).request("/sign-in");
  expect(headers.get("set-cookie")).toMatch(/^__Host-remit_sign_in_.*; HttpOnly; Secure/);
  expect(new URL(headers.get("location")).searchParams.get("redirect_uri")).toBe(
    "https://remit.example.com/audit/auth/callback",
  );
});

test.each([
  [{ issuer: "http://id.example.com" }, /issuer.*https/],
  [{ url: "http://remit.example.com" }, /url.*https/],
  [{ groups: [{ group: "staff", role: "run" }] }, /team/],
  [{ groups: [{ group: "staff", team: "cx", role: "owner" }] }, /role/],
  [{ client_secret_env: "MISSING" }, /MISSING, which is not set/],
])("the settings %j are refused", (overrides, message) => {
  expect(() => loadOidcSettings(writeSettings("bad.yaml", overrides), { OIDC_SECRET: "set" })).toThrow(message);
});
