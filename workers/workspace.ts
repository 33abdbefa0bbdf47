import type { Secrets } from "../engine/endpoint.ts";
import type { Store } from "../store/store.ts";

/** An open store, with the working directory and environment that selected it. */
export interface Workspace {
  store: Store;
  cwd: string;
  /** Includes the variables from `.env`. */
  env: Secrets;
  home: string;
}
