import axe from "axe-core";
import { expect } from "vitest";

const LAYOUTS = [
  { colorScheme: "light", width: 1200 },
  { colorScheme: "dark", width: 390 },
];

/** Elements that need sideways scrolling. The tables of a report, such as its permission grid, may. */
const listOverflowingElements = () =>
  [document.documentElement, ...document.querySelectorAll("nav, .links, .scroll:has(> .list), dialog")]
    .filter((element) => element.scrollWidth > element.clientWidth + 1)
    .map((element) => `${element.tagName}.${element.className}`);

/** Checks the current view with axe-core, and for overflow. `REMIT_TEST_SCREENSHOTS` is a directory for screenshots. */
export async function expectAccessible(page, name) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const { colorScheme, width } of LAYOUTS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const directory = process.env.REMIT_TEST_SCREENSHOTS;
    if (directory) await page.screenshot({ path: `${directory}/${name}-${width}.png`, fullPage: true });
    const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"], preload: false }));
    const problems = violations.map(
      ({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)} ${nodes[0].failureSummary}`,
    );
    expect.soft([...problems, ...(await page.evaluate(listOverflowingElements))], `${name} at ${width} px`).toEqual([]);
  }
  await page.setViewportSize({ width: 1200, height: 800 });
}
