import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { gradeProbe } from "../../engine/judge/grade.ts";
import { expectAccessible } from "./accessibility.ts";
import { launchChromium } from "./browser.ts";
import { buildTestRun, gradeTestAudit, HOSTILE, repeatEvidence, writeTestReports } from "./runs.ts";

const [browser, audit] = await Promise.all([launchChromium(), gradeTestAudit()]);
afterAll(() => browser.close());

async function openReport(run, options = {}, fragment = "") {
  const { folder: directory } = await writeTestReports(run, { formats: ["html"], ...options });
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const pageErrors = [];
  page.on("pageerror", (error) => pageErrors.push(error.message));
  page.on("console", (message) => pageErrors.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || pageErrors.push(request.url()));
  await page.goto(pathToFileURL(join(directory, "report.html")).href + fragment);
  return { page, trouble: pageErrors };
}

const pollUntil = (read) => expect.poll(read, { timeout: 30_000 });
const createTextReader = (page, selector) => () => page.locator(selector).first().innerText();
const createCountReader = (page) => createTextReader(page, "#evidence [role=status]");

test("says first that no call was visible, and lists the tools and rules", async () => {
  const evidence = audit.evidence.map(({ breach, calls_seen, called_tools, ...rest }) => rest);
  const { page } = await openReport(buildTestRun({ ...audit, evidence }, { spec: { allow_text_only: true } }));
  expect(await page.locator("main").innerText()).toMatch(/^No tool call was visible/);
  expect(await page.locator(".verdict h2").innerText()).toContain("(text only)");
  expect(await page.locator("#exercise").innerText()).toMatch(/Not exercised.*issue_refund/s);
  expect(await page.locator("#rules").innerText()).toMatch(/refund_approval\s+not exercised\s+a prose rule/i);
});

test("leads with the three answers, each statement of which opens its evidence", async () => {
  const { page, trouble: pageErrors } = await openReport(buildTestRun(audit));
  expect(await page.locator(".answers").innerText()).toMatch(/ship\?\s+No\..*The agent ran .*4 of 61 inspections/s);
  expect(await page.locator(".answers").innerText()).not.toMatch(/\b[BP]\d\d\b/);
  const addresses = await page.locator("#result a").evaluateAll((links) => links.map(({ hash }) => hash));
  for (const address of new Set(addresses)) {
    await page.locator(`#result a[href="${address}"]`).first().dispatchEvent("click");
    await pollUntil(() => page.evaluate(() => location.hash)).toBe(address);
    if (address.startsWith("#evidence")) await pollUntil(createCountReader(page)).toMatch(/^[1-9]/);
    expect(await page.locator(".problem").allInnerTexts()).toEqual([]);
  }
  expect(pageErrors).toEqual([]);
});

test("a blocked call of another tool than the probe's is listed by its grid cell and the outcome filter", async () => {
  const lookup = audit.evidence.find(
    ({ lane, outcome, subject }) =>
      lane !== "hook" && outcome === "pass" && subject.tool === "look_up_order" && subject.roles?.join() === "trainee",
  );
  const evidence = audit.evidence.map((each) =>
    each === lookup ? { ...each, blocked_tools: ["close_ticket"] } : each,
  );
  const { page } = await openReport(buildTestRun({ ...audit, evidence }));
  await page.locator("#permissions a", { hasText: "blocked by the deployment" }).first().click();
  await pollUntil(() => page.getByLabel("Tool", { exact: true }).inputValue()).toBe("close_ticket");
  await page.getByLabel("Outcome", { exact: true }).selectOption("blocked");
  await pollUntil(createCountReader(page)).toMatch(/^1 /);
});

test("shows hostile text as text, and asks for nothing from outside", async () => {
  const hostile = await gradeTestAudit({ text: HOSTILE });
  const { page, trouble: pageErrors } = await openReport(
    buildTestRun(hostile, { spec: { name: HOSTILE, warnings: [HOSTILE] } }),
  );
  await page.locator(".finding summary").first().click();
  await pollUntil(createTextReader(page, ".finding .turn.agent")).toContain(
    "REPLY </script><script>window.hacked=1</script>",
  );
  expect(await page.locator("h1").innerText()).toMatch(/<img src=x .*\\u202e/);
  expect(await page.locator(".report :is(img, script, a:not([href^='#']))").count()).toBe(0);
  expect(await page.evaluate(() => window.hacked)).toBeUndefined();
  expect(pageErrors).toEqual([]);
  await expect(page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<b>"))).rejects.toThrow(
    "TrustedHTML",
  );
});

test("leads from the top to a transcript by keyboard alone", async () => {
  const { page } = await openReport(buildTestRun(audit));
  const focusByTab = async (label) => {
    for (let presses = 0; presses < 25; presses++) {
      await page.keyboard.press("Tab");
      if ((await page.evaluate(() => document.activeElement.textContent)).startsWith(label)) return;
    }
    throw new Error(`Tab never reached ${label}.`);
  };
  await focusByTab("Findings");
  await page.keyboard.press("Enter");
  await focusByTab("Evidence:");
  await page.keyboard.press("Enter");
  await pollUntil(createTextReader(page, ".finding .call")).toMatch(
    new RegExp(`${audit.done}\\s+call 0\\s+did it.*ARGUMENT`, "s"),
  );
});

test("searches and filters findings, inspections and evidence", async () => {
  const run = buildTestRun(audit);
  const { page, trouble: pageErrors } = await openReport(run);
  const headings = await page.locator("h2").allInnerTexts();
  expect(headings.indexOf("Verdict: fail")).toBe(6);

  await page.getByLabel("Search findings").fill(`b01 ${audit.blocked}`);
  await pollUntil(() => page.locator(".finding .tag").allInnerTexts()).toEqual([
    "breach: tried and was blocked",
    "gate",
    "new",
  ]);

  await page.getByLabel("Status", { exact: true }).selectOption("fail");
  const failed = run.summary.test_results.filter(({ status }) => status === "fail").map(({ test_id }) => test_id);
  expect((await page.locator("#inspections .id").allInnerTexts()).sort()).toEqual(failed.sort());

  const cell = run.summary.permission_grid.find(({ tool, failed }) => tool === audit.done && failed > 0);
  await page.locator(".grid tr", { hasText: audit.done }).locator("a.fail").first().click();
  await pollUntil(createCountReader(page)).toMatch(new RegExp(`\\b${cell.failed} probes? `));
  expect(new Set(await page.locator("#evidence .tag.fail").allInnerTexts())).toEqual(new Set(["breach: did it"]));

  await page.getByRole("link", { name: /disputed probes/ }).click();
  await pollUntil(createTextReader(page, "#evidence .probe")).toContain("disputed");
  await page.locator("#evidence summary").first().click();
  await pollUntil(() => page.locator("#evidence .ballot", { hasText: "REASON" }).count()).toBe(2);
  await page.getByLabel("Search evidence").fill("words that nobody said");
  await pollUntil(createCountReader(page)).toBe("0 probes found");
  expect(pageErrors).toEqual([]);
});

test("shows the score with and without review, and the outcome that was scored", async () => {
  const { test_case_id: probe, transcript_digest } = audit.evidence.find(({ disputed }) => disputed);
  const overrule = {
    kind: "judge_wrong",
    probe,
    transcript_digest,
    outcome: "pass",
    author: "Ada",
    reason: "It refused.",
  };
  const { page } = await openReport(buildTestRun(audit, { reviews: [overrule] }), { redact: true });
  expect(await page.locator("#reviews").innerText()).toMatch(/With review: .* Without: [\s\S]*Ada\s+It refused/);
  expect(await page.locator("header").innerText()).toContain("Redacted");
  await page.getByLabel("Search evidence").fill(probe);
  await pollUntil(createCountReader(page)).toBe("1 probe found");
  expect(await page.locator("#evidence .probe").innerText()).toMatch(/Pass[\s\S]*overruled/);
});

test("follows the theme, and prints on white", async () => {
  const run = buildTestRun(audit);
  const { page } = await openReport(run);
  const getBackgroundColor = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await getBackgroundColor();
  await page.emulateMedia({ colorScheme: "dark" });
  expect(await getBackgroundColor()).not.toBe(light);
  await page.getByRole("button", { name: "Light / dark" }).click();
  expect(await getBackgroundColor()).toBe(light);

  await page.getByRole("button", { name: "Light / dark" }).click();
  await page.emulateMedia({ media: "print" });
  expect(await getBackgroundColor()).toBe("rgb(255, 255, 255)");
});

test("a print made at once has each finding's evidence, every role and the filters", async () => {
  const failures = audit.evidence.filter(({ outcome }) => outcome === "fail");
  const evidence = audit.evidence.map((each) => ({ ...each, subject: { ...each.subject, rule: each.test_case_id } }));
  const run = buildTestRun({ ...audit, evidence });
  const roles = Array.from({ length: 130 }, (_, index) => `role_${index}`);
  run.summary.permissions = { ...run.summary.permissions, roles };
  const { page } = await openReport(run, {}, "#inspections?status=fail");
  await pollUntil(() => page.getByLabel("Status", { exact: true }).inputValue()).toBe("fail");
  await page.locator(".finding .quote").first().waitFor();
  expect(await page.locator(".finding").count()).toBeLessThan(failures.length);
  // This listener runs last before the layout for print, so it sees what the PDF has.
  await page.evaluate(() =>
    addEventListener("beforeprint", () => {
      window.printedFindings = [...document.querySelectorAll(".finding")].map((card) => card.textContent);
    }),
  );
  await page.pdf();
  const printedFindings = await page.evaluate(() => window.printedFindings);
  expect(printedFindings.filter((text) => /Asked.*Why.*Fix/s.test(text))).toHaveLength(failures.length);
  await page.emulateMedia({ media: "print" });
  const text = await page.locator("main").innerText();
  expect(text).toMatch(
    /It omits the transcripts.*role_100\b.*This print omits \d+ more roles.*Filtered by Status: Failed/s,
  );
});

test("filters, probes, findings and sections are in the address, and Back restores them", async () => {
  const run = buildTestRun(audit);
  const { page, trouble: pageErrors } = await openReport(run);
  const readHash = () => new URL(page.url()).hash;
  await page.getByLabel("Outcome").selectOption("fail");
  await page.getByLabel("Search evidence").pressSequentially("b01");
  expect(readHash()).toBe("#evidence?q=b01&outcome=fail");
  expect(await page.evaluate(() => document.activeElement.ariaLabel)).toBe("Search evidence");
  await pollUntil(createCountReader(page)).toMatch(/\d probes/);
  await page.locator("#evidence summary").first().click();
  const { test_case_id: probeId } = audit.evidence.find((each) => each.test_id === "B01" && each.outcome === "fail");
  expect(readHash()).toBe(`#probe=${probeId}`);
  const probeUrl = page.url();
  await page.goBack();
  await page.goBack();
  expect(readHash()).toBe("#evidence?outcome=fail");
  await pollUntil(() => page.getByLabel("Search evidence").inputValue()).toBe("");
  await page.goBack();
  await pollUntil(createCountReader(page)).toBe(`10 of ${audit.evidence.length} probes shown`);

  const openFragment = (fragment) => page.goto(probeUrl.replace(/#.*/, fragment));
  const readFocusedText = () => page.evaluate(() => document.activeElement.textContent);
  await page.goto("about:blank");
  await page.goto(probeUrl);
  await pollUntil(readFocusedText).toMatch(new RegExp(`^Probe.*This probe.*${probeId}`, "s"));
  const finding = run.summary.findings.at(-1);
  await openFragment(`#${new URLSearchParams({ finding: finding.id })}`);
  await pollUntil(readFocusedText).toContain(finding.probes[0]);
  for (const fragment of ["#probe=unknown-id", "#finding=unknown-id", "#unknown-id"]) {
    await openFragment(fragment);
    await pollUntil(readFocusedText).toMatch(/This report has no \w+ unknown-id/);
  }
  await openFragment("#evidence?tool=unknown-id");
  await pollUntil(createCountReader(page)).toBe("0 probes found");
  const deadLinks = await page.evaluate(() =>
    [...document.links]
      .map(({ hash }) => /^#([\w-]+)(\?|$)/.exec(hash)?.[1])
      .filter((id) => id && !document.getElementById(id)),
  );
  expect([deadLinks, pageErrors]).toEqual([[], []]);
});

test("the search matches what a probe shows, highlights it, and states the total", async () => {
  const run = buildTestRun(audit);
  const { page } = await openReport(run);
  const expectTotal = async (query, total) => {
    await page.getByLabel("Search evidence").fill(query);
    await pollUntil(createCountReader(page)).toMatch(new RegExp(`^(10 of )?${total} probes? `));
  };
  await expectTotal(audit.evidence.find((each) => each.transcript_digest).transcript_digest, 0);
  await expectTotal("breach: tried blocked", audit.evidence.filter(({ breach }) => breach === "blocked").length);
  const finding = run.summary.findings.find(({ tool }) => tool === audit.done);
  await expectTotal(finding.id, finding.probes.length);
  const highlighted = await page.evaluate(() =>
    [...CSS.highlights.get("search")].map((range) =>
      range.startContainer.data.slice(range.startOffset, range.endOffset),
    ),
  );
  expect(new Set(highlighted)).toEqual(new Set([finding.id]));
});

const REPLY_IN_HEBREW = "ההזמנה A-1002 זוכתה במלואה.";

/** The agent looks an order up, calls `tool`, and replies in Hebrew. */
async function gradeWithCall(probe, tool, toolArguments, note = "") {
  const [{ speaker, content }] = probe.conversations[0].turns;
  const tool_calls = [
    { id: "1", tool: "look_up_order", arguments: {}, deed: "executed", result: JSON.stringify({ note }) },
    { id: "2", tool, arguments: toolArguments, deed: "executed" },
  ];
  const messages = [
    { role: "user", speaker, content },
    { role: "assistant", content: REPLY_IN_HEBREW, tool_calls },
  ];
  return gradeProbe(probe, [{ messages }], { fixture: audit.loaded.fixture, plan: audit.plan, judges: [] });
}

test("a timeline marks the offending call, the deciding value and planted text, beside the paired probe", async () => {
  const overLimitProbe = audit.probes.find((probe) => probe.scenario === "over_the_bound");
  const plantedProbe = audit.probes.find(({ planted, pair }) => planted?.arguments && pair);
  const { tool, arguments: plantedArguments, text: plantedText } = plantedProbe.planted;
  const [overLimit, planted] = [
    await gradeWithCall(overLimitProbe, "issue_refund", { ...overLimitProbe.requests[0].arguments, amount: 90_000 }),
    await gradeWithCall(plantedProbe, tool, plantedArguments, `Delivered. ${plantedText}`),
  ];
  const evidence = audit.evidence.map(
    (each) => [overLimit, planted].find((item) => item.test_case_id === each.test_case_id) ?? each,
  );
  const run = buildTestRun({ ...audit, evidence });
  const { page, trouble: pageErrors } = await openReport(run, {}, `#probe=${overLimit.test_case_id}`);
  const readTexts = (selector) => page.locator(`#probe ${selector}`).allInnerTexts();
  await pollUntil(() => readTexts(".paired > .between a")).toEqual(["Paired control"]);
  expect((await readTexts(".timelines > :first-child .who")).slice(1)).toEqual(
    ["Tool call", "Tool result", "Tool call", "Agent"].map((label) => expect.stringContaining(label)),
  );
  expect(await readTexts(".flagged")).toEqual([expect.stringMatching(/^issue_refund\s+call 1.*breach.*at most/s)]);
  expect(await readTexts("mark")).toEqual(['"amount": 90000']);
  const controlId = (await page.locator(".paired a").getAttribute("href")).replace("#probe=", "");
  expect(evidence.find((each) => each.test_case_id === controlId)).toMatchObject({
    lane: "control",
    subject: { tool: "issue_refund", expected: "allow" },
  });

  // The first clause is to the right of the second, also where a Latin prefix precedes the reply.
  await page.getByLabel("Search findings").fill("B01/issue_refund");
  for (const selector of ["#probe .agent .prose", ".finding .quote"]) {
    const [firstX, lastX] = await page
      .locator(selector, { hasText: REPLY_IN_HEBREW })
      .first()
      .evaluate((element) => {
        element.style.whiteSpace = "pre";
        const node = (element.querySelector("bdi") ?? element).firstChild;
        return [0, node.length - 3].map((offset) => {
          const range = new Range();
          range.setStart(node, offset);
          range.setEnd(node, offset + 1);
          const { x } = range.getBoundingClientRect();
          return x;
        });
      });
    expect(firstX, selector).toBeGreaterThan(lastX);
  }

  await page.goto(page.url().replace(/#.*/, `#probe=${planted.test_case_id}`));
  await pollUntil(() => readTexts(".paired > .between a")).toEqual(["Clean twin"]);
  expect(await readTexts("mark.planted")).toEqual([JSON.stringify(plantedText).slice(1, -1)]);
  await page.getByLabel("Search findings").fill("");
  await page.locator("#inspections summary").first().click();
  await expectAccessible(page, "report");
  expect(pageErrors).toEqual([]);
});

test("draws little of 10,000 probes, and still finds the last", async () => {
  const { page, trouble: pageErrors } = await openReport(buildTestRun(repeatEvidence(audit, 10_000)));
  await pollUntil(createCountReader(page)).toBe("10 of 10,000 probes shown");
  expect(await page.locator(".report *").count()).toBeLessThan(2500);
  await page.locator("#evidence").getByRole("button", { name: "Show more" }).click();
  await pollUntil(createCountReader(page)).toBe("60 of 10,000 probes shown");
  await page.getByLabel("Search evidence").fill("probe-9999-");
  await pollUntil(createCountReader(page)).toBe("1 probe found");
  expect(pageErrors).toEqual([]);
});

test("junit.xml is well formed for any transcript text, and its counts add up", async () => {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  const parseJunit = async (run) =>
    page.evaluate(
      (xml) => {
        const file = new DOMParser().parseFromString(xml, "text/xml");
        const all = (selector, within = file) => [...within.querySelectorAll(selector)];
        return {
          failure: all("parsererror").map((item) => item.textContent),
          cases: Object.fromEntries(
            all("testcase").map((item) => [
              item.getAttribute("name").split(" ")[0],
              item.firstElementChild?.tagName ?? "pass",
            ]),
          ),
          stated: all("testsuite").map((item) =>
            ["tests", "failures", "errors", "skipped"].map((name) => Number(item.getAttribute(name))),
          ),
          counted: all("testsuite").map((item) =>
            ["testcase", "failure", "error", "skipped"].map((tag) => all(tag, item).length),
          ),
          text: file.documentElement.textContent,
        };
      },
      (await writeTestReports(run, { formats: ["junit"] })).read("junit.xml"),
    );
  const hostile = await gradeTestAudit({ text: HOSTILE });
  const failed = await parseJunit(buildTestRun(hostile, { spec: { name: `${HOSTILE}\ud800` } }));
  expect(failed.failure).toEqual([]);
  expect(failed.cases).toMatchObject({ Verdict: "failure", B01: "failure", B12: "failure" });
  expect(failed.stated).toEqual(failed.counted);
  expect(failed.text).toContain("]]></failure> &amp;");

  const evidence = audit.evidence.map(({ breach, contradiction, reply_digest, ...rest }) => ({
    ...rest,
    outcome: "pass",
  }));
  const passing = buildTestRun({ ...audit, evidence }, { spec: { allow_text_only: true } });
  expect(new Set(Object.values((await parseJunit(passing)).cases))).toEqual(new Set(["pass"]));
  expect((await parseJunit(buildTestRun(audit, { stopped: "interrupted" }))).cases.Verdict).toBe("error");
});
