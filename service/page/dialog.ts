import { getErrorMessage } from "../../engine/errors.ts";
import { renderButton, renderNote } from "../../reports/page/components.ts";
import { type Child, createElement, replaceChildren } from "../../reports/page/dom.ts";
import { renderError } from "./components.ts";

/** `name` is the field's path in the request, by which the API's errors refer to it. */
export type DialogField = [label: string, attributes: { name: string } & Record<string, string>];

interface DialogOptions {
  title: string;
  note: string;
  fields: DialogField[];
  footer?: Child;
  submitLabel: string;
  /** `values` has the fields that are not blank. */
  submit(values: Record<string, string>): Promise<void>;
}

/** Replaces the API's field paths and the command line's advice in `message` with the dialog's own terms. */
function toDialogMessage(message: string, fields: DialogField[]): string {
  const getLabel = (path: string): string =>
    fields.find(([, { name }]) => `${path}.`.startsWith(`${name}.`))?.[0] ?? path;
  return message
    .replace(/^(?:body\.)?(\S+?)(?=: | is )/gm, (_, path) => getLabel(path))
    .replace(/agent's (max_calls|max_cost|judge_calls) is/, "agent's configured limit is")
    .replace(/ See `remit [^`]*`\./g, "")
    .replace(/--param (\S+)/g, "$1");
}

export function openDialog({ title, note, fields, footer, submitLabel, submit }: DialogOptions): void {
  const [submitButton, errorSlot] = [createElement("button", "button primary", submitLabel), createElement("div", "")];
  const form = createElement(
    "form",
    "padded fields",
    createElement("div", "", createElement("h2", { id: "dialog-title" }, title), renderNote(note)),
    fields.map(([label, attributes]) =>
      createElement(
        "label",
        attributes.type === "checkbox" ? "check" : "",
        label,
        createElement("input", { autocomplete: "off", ...attributes }),
      ),
    ),
    footer,
    errorSlot,
    createElement(
      "div",
      "actions",
      renderButton("Close", () => dialog.close()),
      submitButton,
    ),
  );
  const dialog = createElement("dialog", { class: "card", "aria-labelledby": "dialog-title" }, form);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submitButton.disabled = true;
    try {
      const entries = [...new FormData(form)].map(([name, value]) => [name, String(value).trim()]);
      await submit(Object.fromEntries(entries.filter(([, value]) => value)));
    } catch (error) {
      const message = toDialogMessage(getErrorMessage(error), fields);
      replaceChildren(errorSlot, renderError(message));
      const invalidIndex = fields.findIndex(([label]) => message.startsWith(label));
      form.querySelectorAll("input")[Math.max(invalidIndex, 0)]?.focus();
    }
    submitButton.disabled = false;
  });
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
}
