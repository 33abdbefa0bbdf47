import { type Child, createElement } from "../../../reports/page/dom.ts";
import { createSelect } from "../../../reports/page/lists.ts";
import type { Run } from "../../api/schemas.ts";
import { buildRunPath, sendRequest } from "../api.ts";
import { renderActionButton } from "../components.ts";

/** `routePath` leads from the run to its report files. */
export function renderDownloads({ id }: Run, fileNames: string[], routePath: string[]): Child {
  const file = createSelect(
    "Report file",
    fileNames.map((name) => [name, name]),
  );
  const redact = createElement("input", { type: "checkbox" });
  const downloadReport = async (): Promise<void> => {
    const name = `${id}-${redact.checked ? "redacted-" : ""}${file.value}`;
    const response = await sendRequest(buildRunPath(id, ...routePath, file.value), {
      query: { redact: String(redact.checked) },
    });
    // An octet-stream blob, so that the browser never renders the file with this page's origin.
    const href = URL.createObjectURL(new Blob([await response.blob()], { type: "application/octet-stream" }));
    createElement("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  };
  return [file, createElement("label", "check", redact, "Redacted"), renderActionButton("Download", downloadReport)];
}
