import type { Child } from "../../reports/page/dom.ts";
import type { Caller, Page, Run } from "../api/schemas.ts";
import { formatQueryString, getJson, type Query } from "./api.ts";

const POLL_MS = 2000;

/** The state of one navigation to a view. */
export interface ViewContext {
  caller: Caller;
  query: URLSearchParams;
  /** Aborts when the user navigates away. */
  signal: AbortSignal;
}

export type View = (viewContext: ViewContext) => Promise<{ title: string; content: Child }>;

export const buildViewUrl = (view: string, query: Query = {}): string => `#/${view}${formatQueryString(query)}`;

export const reloadView = (): void => void dispatchEvent(new Event("hashchange"));

export function navigateTo(url: string): void {
  if (location.hash === url) reloadView();
  else location.hash = url;
}

export const waitForNextPoll = (): Promise<void> => new Promise((resolve) => setTimeout(resolve, POLL_MS));

export const isRunActive = ({ state }: Run): boolean => state === "running" || state === "stopping";

export interface RunActivity {
  activeRuns: Run[];
  /** Changes when a run starts or ends. */
  revision: string;
}

export async function fetchRunActivity(agent?: string): Promise<RunActivity> {
  const [activePage, newest] = await Promise.all([
    getJson<Page<Run>>("runs", { agent, state: "underway", limit: 500 }),
    getJson<Page<Run>>("runs", { agent, limit: 1 }),
  ]);
  const activeRuns = activePage.items.filter(isRunActive);
  return {
    activeRuns,
    revision: [...activeRuns, ...newest.items].map(({ id, state, ended_at }) => [id, state, ended_at]).join(),
  };
}

/** Repeats `refresh` while the tab is visible, and shows the stale-data notice when it fails. */
export async function pollWhileVisible({ signal }: ViewContext, refresh: () => Promise<void>): Promise<void> {
  for (await waitForNextPoll(); !signal.aborted; await waitForNextPoll()) {
    if (!document.hidden)
      await refresh().then(
        () => setStaleNotice(false),
        () => setStaleNotice(!signal.aborted),
      );
  }
}

export function setStaleNotice(stale: boolean): void {
  document.getElementById("stale")?.toggleAttribute("hidden", !stale);
}
