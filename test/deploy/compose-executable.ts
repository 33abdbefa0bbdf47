import { execFileSync, spawnSync } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";

const isRunnable = ([executable, ...args]) => spawnSync(executable, [...args, "version"]).status === 0;

/** Compose's own tool: Docker's plugin or an installed one, else conda-forge's, fetched once into the user's cache. */
export function findComposeCommand() {
  const prefix = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "remit", "compose");
  const fetched = [join(prefix, "bin", "docker-compose")];
  const found = [["docker", "compose"], ["docker-compose"], fetched].find(isRunnable);
  if (found) return found;
  const conda = ["micromamba", "conda"].find((name) => spawnSync(name, ["--version"]).status === 0);
  if (!conda) throw new Error("This test needs Docker Compose, or micromamba or conda to fetch it with.");
  const source = ["--override-channels", "--channel", "conda-forge"];
  execFileSync(conda, ["create", "--yes", "--quiet", "--prefix", prefix, ...source, "docker-compose"]);
  return fetched;
}
