import { expect, onTestFinished } from "vitest";

export async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await page.getByRole("button", { name: "Sign in" }).click();
}

/** It fails the test on a script's error, a breach of the page's policy, or a token in a URL. */
export async function openSignedInPage(browser, url, token, options) {
  const page = await browser.newPage(options);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().includes("remit_") && faults.push(request.url()));
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  await signIn(page, token);
  return page;
}
