import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launchChromium() {
  const onPath = NAMES.flatMap((name) => process.env.PATH.split(delimiter).map((directory) => join(directory, name)));
  const executablePath = process.env.CHROMIUM_PATH ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("These tests need Chromium. Put it on PATH, or name it in CHROMIUM_PATH.");
  return chromium.launch({ executablePath });
}
