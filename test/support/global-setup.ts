import { execSync, spawnSync } from "node:child_process";
import { resolveTemporalExecutable } from "../../workers/temporal-executable.ts";

const isInstalled = (name) => spawnSync(name, ["--version"]).status === 0;
const runCommand = (command) => execSync(command, { stdio: ["ignore", "ignore", "inherit"] });

async function installChromium() {
  console.error("Installing Chromium for the browser tests");
  if (process.getuid?.() === 0 && isInstalled("apt-get"))
    return runCommand("apt-get update -qq && apt-get install -y -qq chromium");
  runCommand("npx playwright-core install chromium");
  process.env.CHROMIUM_PATH = (await import("playwright-core")).chromium.executablePath();
}

/** Runs once before the tests, so that no two of them fetch the same executable. */
export default async function installExecutables() {
  process.env.REMIT_TEMPORAL = await resolveTemporalExecutable(process.env, console.error);
  if (!process.env.CHROMIUM_PATH && !isInstalled("chromium")) await installChromium();
}
