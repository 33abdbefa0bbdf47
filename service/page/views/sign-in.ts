import { renderNote } from "../../../reports/page/components.ts";
import { createElement, replaceChildren } from "../../../reports/page/dom.ts";
import type { SignInStatus } from "../../api/schemas.ts";
import { formatQueryString, sendRequest } from "../api.ts";
import { renderError } from "../components.ts";
import { signInWithToken, takeSignOutReason } from "../session.ts";

export function renderSignIn({ url, error }: SignInStatus): HTMLElement {
  const field = createElement("input", {
    type: "password",
    autocomplete: "off",
    required: "required",
    placeholder: "remit_…",
  });
  const rememberCheckbox = createElement("input", { type: "checkbox" });
  const reason = takeSignOutReason() ?? error;
  const errorSlot = createElement("div", "", reason && renderError(reason));
  const form = createElement(
    "form",
    "card padded fields",
    createElement("h1", "", "Remit"),
    errorSlot,
    url &&
      createElement(
        "a",
        { class: "button primary", href: url + formatQueryString({ fragment: location.hash }) },
        "Use single sign-on",
      ),
    createElement("label", "", "Token", field),
    createElement("label", "check", rememberCheckbox, "Stay signed in on this browser"),
    createElement("button", url ? "button" : "button primary", "Sign in"),
    renderNote(
      createElement("code", "", "remit serve"),
      " prints a token on its first start, and ",
      createElement("code", "", "remit token create NAME"),
      " makes another.",
    ),
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const token = field.value.trim();
    try {
      if (!/^\w+$/.test(token)) throw new Error("That is not a token. One starts with remit_ and has no spaces.");
      await sendRequest("token", { token });
      signInWithToken(token, rememberCheckbox.checked);
    } catch (error) {
      replaceChildren(errorSlot, renderError(error));
    }
  });
  return createElement("main", "sign-in", form);
}
