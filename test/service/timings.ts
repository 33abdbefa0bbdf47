// Times the page on a large store: node test/service/timings.ts
import { cpus } from "node:os";
import { launchChromium } from "../reports/browser.ts";
import { createLargeWorkspace } from "./large.ts";

const workspace = await createLargeWorkspace();
const browser = await launchChromium();
try {
  const token = await workspace.token();
  const server = await workspace.serve();
  const page = await browser.newPage();
  await page.addInitScript((secret) => location.host && sessionStorage.setItem("remit-token", secret), token);
  // Playwright's own waiting polls ever more slowly, which would round the figures up.
  const waitForSelector = (selector) => page.waitForFunction((item) => document.querySelector(item), selector);
  const createViewOpener = (view, selector) => async () => {
    await page.goto("about:blank");
    await page.goto(`${server.url}/#/${view}`);
    await waitForSelector(selector);
  };
  const searchEvidence = async () => {
    await page.getByLabel("Search evidence").fill("xylophone");
    await page.waitForFunction(() => document.querySelector("#evidence").textContent.includes("0 probes found"));
  };
  const cases = {
    agents: createViewOpener("", "#agents tbody tr"),
    agent: createViewOpener("agent?name=agent-0", "#runs tbody tr"),
    runs: createViewOpener("runs", "tbody tr"),
    spend: createViewOpener("spend", "#agent-spend tbody tr"),
    compare: createViewOpener("compare?before=large-1&after=large-2", "#changes"),
    report: createViewOpener("run?id=large-2", "#evidence .probe"),
    "report, and a search of every probe": () => cases.report().then(searchEvidence),
    "scorecard.json": async () => (await server.as(token).send("/runs/large-2/reports/scorecard.json")).arrayBuffer(),
  };
  console.log(`${cpus().length} cores of ${cpus()[0].model}, Node ${process.version}; medians of 5`);
  for (const [name, operation] of Object.entries(cases)) {
    const times = [];
    while (times.length < 5) {
      const startedAtMs = performance.now();
      await operation();
      times.push(Math.round(performance.now() - startedAtMs));
    }
    console.log(`${name}: ${times.sort((a, b) => a - b)[2]} ms (${times[0]} to ${times[4]})`);
  }
} finally {
  await browser.close();
  await workspace.close();
}
