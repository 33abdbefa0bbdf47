#!/usr/bin/env node
// Built on its own, for old versions of Node: they must reach this check before they parse any other file of Remit.
import { readFileSync } from "node:fs";

const { engines } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const requiredMajor = Number(engines.node.replace(">=", ""));
if (Number.parseInt(process.versions.node, 10) < requiredMajor) {
  console.error(
    `Remit needs Node ${requiredMajor} or later, but ${process.execPath} is Node ${process.versions.node}.`,
  );
  process.exit(1);
}

// It saves about 0.3 s of each later audit, most of it in compiling the Temporal SDK.
process.getBuiltinModule("node:module").enableCompileCache();
await import(new URL("main.js", import.meta.url).href);
