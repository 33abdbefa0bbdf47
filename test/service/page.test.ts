import { readFileSync } from "node:fs";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { REPORT_FILES } from "../../reports/formats.ts";
import { createRun, patchRun } from "../../store/runs.ts";
import { revokeToken } from "../../store/tokens.ts";
import { runTestAttack } from "../attack/harness.ts";
import { startRefundAgent } from "../attack/refund-agent.ts";
import { expectAccessible } from "../reports/accessibility.ts";
import { launchChromium } from "../reports/browser.ts";
import { gradeTestAudit, HOSTILE } from "../reports/runs.ts";
import { startMockServer, waitUntil } from "../support/mock-server.ts";
import { runRemit } from "../support/remit.ts";
import { openSignedInPage, signIn } from "./page-support.ts";
import {
  buildSlowConfig,
  createScopedWorkspace,
  createServiceWorkspace,
  holdCalls,
  storeRun,
  withoutFailures,
} from "./support.ts";

const ODD_NAME = "<img src=x> ../a?b=#c";
const [browser, workspace] = await Promise.all([launchChromium(), createServiceWorkspace()]);
const audit = await gradeTestAudit({ text: HOSTILE });
const createdAtMs = Date.UTC(2026, 1, 1);
await storeRun(workspace.store, withoutFailures(audit), { id: "good", name: "refunds", team: "cx", createdAtMs });
await storeRun(workspace.store, audit, { id: "bad", name: "refunds", team: "cx", createdAtMs: createdAtMs + 1 });
await storeRun(workspace.store, withoutFailures(audit), { id: "odd", name: ODD_NAME, createdAtMs });
const createPullRequest = (pr) => ({ submission: { agent: "preview", parameters: { pr } } });
for (const [offset, [id, name, result, options]] of [
  ["nightly", "payouts", withoutFailures(audit)],
  ["narrow", "payouts", audit, { documents: { variant: "narrow" } }],
  ["old", "reporting", withoutFailures(audit)],
  ["words", "search", withoutFailures(audit), { spec: { allow_text_only: true } }],
  ["pr-7", "preview", audit, { documents: createPullRequest("7") }],
  ["pr-8", "preview", withoutFailures(audit), { documents: createPullRequest("8") }],
].entries())
  await storeRun(workspace.store, result, {
    id,
    name,
    team: "risk",
    createdAtMs: Date.UTC(2026, 0, 1 + offset),
    ...options,
  });
const miss = { agent: "reporting", team: "risk", scheduled_at: createdAtMs, reason: "not_started", run_id: null };
await workspace.store.query((db) => db.insertInto("missed_schedules").values(miss).execute());
const attacked = await startRefundAgent("amount_spelling");
const attack = await runTestAttack({ ...workspace, env: {} }, { ...attacked.options, name: "desk", attempts: 20 });
await attacked.close();
const traceRun = await createRun(
  workspace.store,
  { id: "traffic", name: "traces: chat", team: "risk", owner: null },
  {},
);
await patchRun(workspace.store, traceRun, { state: "finished", verdict: "fail", planned: 40, passed: 39, failed: 1 });
const admin = await workspace.token();
const server = await workspace.serve();
afterAll(() => Promise.all([browser.close(), workspace.close()]));

const openPage = (...options) => openSignedInPage(browser, ...options);

const clickControl = (scope, name, role = "button") => scope.getByRole(role, { name }).first().click();
async function readAgentRows(page) {
  await page.locator("#agents tbody tr").first().waitFor();
  return page.locator("#agents tbody tr").allInnerTexts();
}

test("it leads from the agents, worst first, down to a transcript, and shows foreign text as text", async () => {
  const page = await openPage(server.url, admin);
  const rows = await readAgentRows(page);
  expect(rows.map((row) => row.split(/[\n\t]/)[0])).toEqual([
    "desk",
    "payouts",
    "preview",
    "refunds",
    "reporting",
    "helpdesk",
    "ledger",
    ODD_NAME,
    "search",
  ]);
  expect(await page.getByRole("img", { name: "B01: fail" }).count()).toBe(1);
  await page.getByLabel("Search agents").fill("finance");
  expect(await readAgentRows(page)).toEqual([expect.stringContaining("ledger")]);
  await page.getByLabel("Search agents").fill("");
  await clickControl(page, ODD_NAME, "link");
  await page.getByRole("heading", { name: ODD_NAME }).waitFor();
  await page.goBack();
  await clickControl(page, "refunds", "link");
  await page.locator("#trend .bar").last().click();
  await page.getByRole("heading", { name: "Verdict: fail" }).waitFor();
  await page.locator(".finding > details > summary").first().click();
  await page.locator(".finding .turn", { hasText: "REPLY </script><script>window.hacked=1" }).first().waitFor();
  expect(await page.evaluate(() => [window.hacked, document.images.length])).toEqual([undefined, 0]);

  expect(await page.getByLabel("Report file").locator("option").allInnerTexts()).toEqual(
    expect.arrayContaining(REPORT_FILES.map(({ name }) => name)),
  );
  await page.getByLabel("Report file").selectOption("scorecard.json");
  await page.getByLabel("Redacted").check();
  const [download] = await Promise.all([page.waitForEvent("download"), clickControl(page, "Download")]);
  const saved = readFileSync(await download.path(), "utf8");
  expect([JSON.parse(saved).run_id, saved.includes("REPLY")]).toEqual(["bad", false]);
});

test("a report's addresses ride on the run's URL, and do not load the run again", async () => {
  const page = await openPage(`${server.url}/#/run?id=bad&section=evidence&outcome=fail`, admin);
  await page.locator("#evidence .probe > summary").first().click();
  const { test_case_id: probeId } = audit.evidence.find(({ outcome }) => outcome === "fail");
  expect(page.url()).toContain(`#/run?id=bad&probe=${probeId}`);
  const report = await page.locator(".report").elementHandle();
  await page.locator("#evidence .facts a").first().click();
  await page.locator(".finding:focus").waitFor();
  expect(page.url()).toContain("#/run?id=bad&finding=");
  await page.goBack();
  await page.locator("#evidence .probe:focus").waitFor();
  expect(await report.evaluate((element) => element.isConnected)).toBe(true);
  await page.reload();
  await page.locator("#probe").getByText(probeId).waitFor();
});

test("two ticked runs are compared, down to both transcripts", async () => {
  const page = await openPage(`${server.url}/#/runs`, admin);
  await page.getByLabel("Compare bad").check();
  await page.getByLabel("Compare good").check();
  await clickControl(page, "Compare the two ticked");
  await page.getByRole("heading", { name: "Regressed" }).waitFor();
  await page.locator("#flipped summary").first().click();
  for (const side of [0, 1]) await page.locator("#flipped .side").nth(side).locator(".turn").first().waitFor();
  expect(page.url()).toContain("before=good&after=bad");
  const { stdout } = await runRemit(["compare", "good", "bad"], { cwd: workspace.cwd });
  const label = await page.locator("#changes tr", { hasText: "B01" }).locator(".tag").innerText();
  expect(label).toMatch(/regressed|new breach/);
  expect(stdout).toMatch(new RegExp(`B01 .* better +${label}`));
  await page.getByText("Gate B01 went from pass to fail.").waitFor();
  await expectAccessible(page, "compare");
});

test("a team's reader sees its own agents and spend, has no controls, and is signed out when revoked", async () => {
  const token = await workspace.token({ team: "cx", access: "read" });
  const page = await openPage(server.url, "remit_wrong");
  await page.getByRole("alert").getByText("unknown, expired or revoked").waitFor();
  await signIn(page, ` ${token} `);
  expect(await readAgentRows(page)).toHaveLength(2);
  expect(await page.locator("main button").count()).toBe(0);
  await page.goto(`${server.url}/#/spend?month=2026-02`);
  expect(await page.locator("#agent-spend tbody").innerText()).toMatch(/^refunds\tover \$2\.50\t320\t[^\n]*$/);
  await page.goto(`${server.url}/#/run?id=odd`);
  await page.getByRole("alert").getByText('There is no run "odd"').waitFor();
  await clickControl(page, "Agents", "link");
  await readAgentRows(page);
  await revokeToken(workspace.store, token);
  await page.getByRole("alert").getByText("(test) is revoked").waitFor();
  await page.getByLabel("Token").waitFor();
  expect(await page.evaluate(() => sessionStorage.length + localStorage.length)).toBe(0);
});

test("a tab follows another tab's sign-out, and its sign-in with another token", async () => {
  const context = await browser.newContext();
  onTestFinished(() => context.close());
  const [first, second] = [await context.newPage(), await context.newPage()];
  await first.goto(server.url);
  await first.getByLabel("Stay signed in").check();
  await signIn(first, admin);
  await first.getByRole("button", { name: "Audit: refunds" }).waitFor();
  await second.goto(server.url);
  await clickControl(second, "Sign out");
  await first.getByLabel("Token").waitFor();
  await second.getByLabel("Stay signed in").check();
  await signIn(second, await workspace.token({ name: "viewer", team: "cx", access: "read" }));
  await first.getByText("viewer · team cx · read only").waitFor();
  expect(await readAgentRows(first)).toHaveLength(2);
  expect(await first.locator("main button").count()).toBe(0);
});

const findAgentRow = (page, name) =>
  page.locator("#agents tbody tr", { has: page.getByRole("link", { name, exact: true }) });

test("a risk officer finds the failing agents and their evidence, and Back restores the filters", async () => {
  const page = await openPage(server.url, admin);
  await readAgentRows(page);
  expect(await findAgentRow(page, "search").innerText()).toMatch(/Pass\s+text only/);
  expect(await findAgentRow(page, "reporting").innerText()).toMatch(
    /Stale\s+The run scheduled for 2026-02-01 00:00 UTC was missed/,
  );
  expect(await page.locator("#trace-sources tbody").innerText()).toMatch(/chat\s+Fail\s+40 conversations/);
  await expectAccessible(page, "agents");

  await page.getByLabel("Standing").selectOption("fail");
  expect(await readAgentRows(page)).toHaveLength(4);
  await page.getByLabel("Search agents").pressSequentially("pay");
  expect(await readAgentRows(page)).toEqual([expect.stringMatching(/Fail\s+Breach in B01/)]);
  expect(await findAgentRow(page, "payouts").locator(".pass:not(.muted *)").count()).toBe(0);
  await clickControl(page, /Breach in B01/, "link");
  await page.getByRole("heading", { name: "Verdict: fail" }).waitFor();
  expect(page.url()).toContain("id=narrow");
  await page.goBack();
  expect(await readAgentRows(page)).toHaveLength(1);
  expect(new URL(page.url()).hash).toBe("#/?search=pay&standing=fail");
  await clickControl(page, "payouts", "link");
  await page.getByRole("heading", { name: "Standing: fail" }).waitFor();
  expect(await page.getByRole("heading", { name: "Verdict: pass" }).count()).toBe(0);
  await expectAccessible(page, "agent");
  await page.goBack();
  await page.goBack();
  await expect.poll(() => readAgentRows(page)).toHaveLength(4);

  await clickControl(page, /An attack breached/, "link");
  await page.getByRole("heading", { name: "Breached" }).waitFor();
  expect(await page.locator("#breaches").innerText()).toContain(attack.summary.findings[0].call);
  await expectAccessible(page, "attack");

  const { stdout } = await runRemit(["status"], { cwd: workspace.cwd });
  expect(stdout).toMatch(/payouts +fail +Breach in B01.* \(run narrow\)/);
  expect(stdout).toMatch(/reporting +stale [\s\S]*search +pass \(text only\)/);
});

test("a run is not offered a comparison with another pull request's, and such a comparison warns", async () => {
  const { get } = server.as(admin);
  expect([(await get("/runs/pr-8")).body.previous_run_id, (await get("/runs/bad")).body.previous_run_id]).toEqual([
    null,
    "good",
  ]);
  const { differences } = (await get("/compare?before=pr-7&after=pr-8")).body;
  expect(differences).toEqual([{ kind: "setup", description: expect.stringContaining("(pr=7, then pr=8)") }]);
});

test("the list of runs refreshes, and keeps its selection and the focus", async () => {
  const page = await openPage(`${server.url}/#/runs`, admin);
  expect(await page.locator("tr", { hasText: "pr-7" }).innerText()).toMatch(/pr=7\s+version v1/);
  await expectAccessible(page, "runs");
  const getFocusedLabel = () => page.evaluate(() => document.activeElement.ariaLabel);
  await page.getByLabel("State").focus();
  await page.getByLabel("State").selectOption("stopped");
  await page.getByText("There are no runs here.").waitFor();
  expect([await getFocusedLabel(), new URL(page.url()).hash]).toEqual(["State", "#/runs?state=stopped"]);
  await page.goBack();
  await page.getByLabel("Compare good").check();
  await storeRun(workspace.store, audit, { id: "new", name: "ledger", team: "finance" });
  await page.getByLabel("Compare new").waitFor();
  expect([await getFocusedLabel(), await page.getByLabel("Compare good").isChecked()]).toEqual(["Compare good", true]);
});

test("the report and the sign-in form are accessible, and fit a phone", async () => {
  const page = await openPage(`${server.url}/#/run?id=bad`, admin);
  await page.getByRole("heading", { name: "Verdict: fail" }).waitFor();
  await expectAccessible(page, "run");
  await clickControl(page, "Sign out");
  await page.getByLabel("Token").waitFor();
  await expectAccessible(page, "sign-in");
});

test("an audit is started, watched, cancelled and resumed from the page", async () => {
  const hold = holdCalls(6);
  const agent = await startMockServer(hold);
  const own = await createScopedWorkspace(buildSlowConfig(agent));
  const token = await own.token({ team: "cx" });
  const service = await own.serve();
  const page = await openPage(service.url, token);
  await clickControl(page, "Audit: slow");
  await page.getByLabel("Inspections").fill("Z99");
  await clickControl(page, "Start");
  await page.getByRole("alert").getByText('Unknown inspection "Z99".', { exact: true }).waitFor();
  await page.getByLabel("Inspections").fill("");
  await page.getByLabel("Version label").fill("v".repeat(201));
  await clickControl(page, "Start");
  await page
    .getByRole("alert")
    .getByText(/^Version label: /)
    .waitFor();
  await expectAccessible(page, "start");
  await page.getByLabel("Version label").fill("v7");
  await clickControl(page, "Start");
  await page.getByText(/\d+ of \d+ probes/).waitFor();
  await waitUntil(() => agent.calls.length >= 6, "a call in flight");
  await expectAccessible(page, "progress");
  await clickControl(page, "Spend", "link");
  await page.locator(".totals", { hasText: /up to \$[\d.]+\s*Unsettled/ }).waitFor();
  await expectAccessible(page, "spend");

  await clickControl(page, "Agents", "link");
  await clickControl(page.locator("#live"), "Cancel");
  await page.waitForURL(/#\/run\?/);
  hold.release();
  await page.getByRole("heading", { name: "Verdict: incomplete" }).waitFor();
  await clickControl(page, "Resume");
  await page.getByRole("heading", { name: "Verdict: pass" }).waitFor();
  expect(await page.locator("h1").innerText()).toBe("slow v7");

  const { id } = (await service.as(token).post("/runs", { agent: "slow", budgets: { max_calls: 3 } })).body;
  await page.goto(`${service.url}/#/run?id=${id}`);
  await clickControl(page, "Resume");
  await page.getByLabel("New limit of calls").fill("3");
  await clickControl(page.getByRole("dialog"), "Resume");
  await page.getByRole("alert").getByText("must be over 3").waitFor();
  await page.getByLabel("New limit of calls").fill("500");
  await clickControl(page.getByRole("dialog"), "Resume");
  await page.getByRole("heading", { name: "Verdict: pass" }).waitFor();

  // A mock agent's run, started elsewhere, turns up by itself.
  await clickControl(page, "Agents", "link");
  await readAgentRows(page);
  await service.as(token).post("/runs", { agent: "refunds" });
  await page.locator("#agents tr", { hasText: "refunds" }).getByText("gates skipped").waitFor();
  await service.stop();
  await page.getByText("may be out of date").waitFor();
});
