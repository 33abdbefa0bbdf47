// npm's `prepare` script. It may run before any dependency is installed, so it uses Node's own modules only.
import { execSync } from "node:child_process";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";

const { npm_config_global, npm_config_location, npm_config_prefix, ...localEnv } = process.env;
const runCommand = (command, cwd = ".") => execSync(command, { cwd, stdio: ["ignore", 2, 2], env: localEnv });

/**
 * For a git URL, npm 11 runs a nested `npm install` in a temporary clone. That inherits --global, so it installs no
 * dependencies, and it replaces the target directory, with the dependencies already unpacked there, by a symlink to
 * the clone: https://github.com/npm/cli/issues/8440
 */
function repairGlobalInstall(targetDirectory, dependencies) {
  unlinkSync(targetDirectory);
  mkdirSync(targetDirectory);
  // This runs the script again as a local install, which builds.
  runCommand("npm ci --include=dev --no-audit --no-fund");
  // Staged, because the outer install may still be writing to the target. It runs the dependencies' scripts itself.
  const stagingDirectory = mkdtempSync(join(targetDirectory, ".staging-"));
  writeFileSync(join(stagingDirectory, "package.json"), JSON.stringify({ dependencies }));
  runCommand("npm install --no-package-lock --ignore-scripts --no-audit --no-fund", stagingDirectory);
  const modulesDirectory = join(targetDirectory, "node_modules");
  if (existsSync(modulesDirectory)) renameSync(modulesDirectory, join(stagingDirectory, "incomplete"));
  renameSync(join(stagingDirectory, "node_modules"), modulesDirectory);
  rmSync(stagingDirectory, { recursive: true, force: true, maxRetries: 5 });
}

const isGlobal = npm_config_global === "true" || npm_config_location === "global";
if (isGlobal && basename(process.cwd()).startsWith("git-clone")) {
  // Set only in the nested install. The outer one runs this script again before it packs the clone.
  if (process.env._PACOTE_NO_PREPARE_) process.exit(0);
  const { name, dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const target = join(execSync("npm root --global", { encoding: "utf8" }).trim(), name);
  if (lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink() && realpathSync(target) === realpathSync(".")) {
    repairGlobalInstall(target, dependencies);
    process.exit(0);
  }
}

runCommand("npm run build && tsc -p tsconfig.types.json");
