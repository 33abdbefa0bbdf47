import { removeEmptyValues } from "../../reports/address.ts";
import type { AddressCodec } from "../../reports/page/navigation.ts";
import { buildViewUrl } from "./view-context.ts";

/** A report's address is further parameters of its run's URL: `#/run?id=RUN&probe=ID`. */
export const createRunAddressCodec = (runId: string): AddressCodec => ({
  format: (address) => buildViewUrl("run", { id: runId, ...removeEmptyValues(address) }),
  parse(fragment) {
    const { id, ...address } = Object.fromEntries(new URLSearchParams(/^#\/run\?(.*)/.exec(fragment)?.[1]));
    return id === runId ? address : null;
  },
});
