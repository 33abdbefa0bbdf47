import { renderButton, renderNote } from "../../reports/page/components.ts";
import { type Child, createElement, replaceChildren } from "../../reports/page/dom.ts";
import { renderThemeButton } from "../../reports/page/frame.ts";
import type { Caller } from "../api/schemas.ts";
import { getJson, getSignInStatus } from "./api.ts";
import { renderError } from "./components.ts";
import { createRunAddressCodec } from "./run-address.ts";
import { announceCredential, getSavedToken, onCredentialAnnounced } from "./session.ts";
import { buildViewUrl, reloadView, setStaleNotice, type View } from "./view-context.ts";
import { reloadIfCallerChanged, renderCaller, renderSignOutButton } from "./views/account.ts";
import { renderAgentView } from "./views/agent.ts";
import { renderAgentsView } from "./views/agents.ts";
import { renderCompareView } from "./views/compare.ts";
import { renderRunView } from "./views/run.ts";
import { renderRunsView } from "./views/runs.ts";
import { renderSignIn } from "./views/sign-in.ts";
import { renderSpendView } from "./views/spend.ts";

const VIEWS = new Map<string, View>([
  ["", renderAgentsView],
  ["agent", renderAgentView],
  ["runs", renderRunsView],
  ["run", renderRunView],
  ["compare", renderCompareView],
  ["spend", renderSpendView],
]);
const TABS = { Agents: "", Runs: "runs", Spend: "spend" };

const renderLoadError = (error: unknown): Child =>
  createElement("main", "", renderError(error), createElement("p", "more", renderButton("Try again", reloadView)));

function renderNavigation(caller: Caller, current: string): HTMLElement {
  const tabs = Object.entries(TABS).map(([label, view]) =>
    createElement(
      "a",
      { class: "link", href: buildViewUrl(view), "aria-current": view === current ? "page" : "" },
      label,
    ),
  );
  return createElement(
    "nav",
    { class: "site", "aria-label": "Site" },
    createElement("b", "brand", "Remit"),
    createElement("div", "links", tabs),
    renderCaller(caller),
    renderThemeButton(),
    renderSignOutButton(caller),
  );
}

let caller: Caller | undefined;
let navigationController = new AbortController();

async function renderCurrentView(): Promise<void> {
  navigationController.abort();
  navigationController = new AbortController();
  const signal = navigationController.signal;
  const [, name = "", search = ""] = /^#\/(\w*)(.*)/.exec(location.hash) ?? [];
  const container = createElement("div", "", createElement("main", "", renderNote("Reading…")));
  replaceChildren(document.body, container);
  try {
    const signInStatus = caller || getSavedToken() ? null : await getSignInStatus();
    if (signInStatus?.has_session === false)
      return void replaceChildren(document.body, renderSignIn(signInStatus))
        .querySelector<HTMLElement>("a, input")
        ?.focus();
    caller ??= await getJson<Caller>("token");
    if (signal.aborted) return;
    const stale = createElement(
      "p",
      { id: "stale", role: "status" },
      "The service does not answer, so this may be out of date.",
    );
    document.body.prepend(renderNavigation(caller, name), stale);
    setStaleNotice(false);
    const view = VIEWS.get(name);
    if (!view) throw new Error("There is no such page.");
    const { title, content } = await view({ caller, query: new URLSearchParams(search), signal });
    if (signal.aborted) return;
    document.title = `${title} · Remit`;
    replaceChildren(container, content);
  } catch (error) {
    replaceChildren(container, renderLoadError(error));
  }
}

addEventListener("hashchange", (event) => {
  // A report opens its own addresses, without loading the run again.
  const runId = document.querySelector<HTMLElement>(".report")?.dataset.run;
  const isInReport = event instanceof HashChangeEvent && runId && createRunAddressCodec(runId).parse(location.hash);
  if (!isInReport) void renderCurrentView();
});
const checkCaller = (): void => void reloadIfCallerChanged(caller).catch(() => setStaleNotice(true));
onCredentialAnnounced(checkCaller);
addEventListener("storage", checkCaller);
announceCredential();
reloadView();
