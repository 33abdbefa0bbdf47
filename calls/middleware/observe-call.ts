import type { CallResult, EndpointCall } from "../types.ts";

export interface CallListener {
  onResult(result: CallResult): void;
  onError?(error: unknown): void;
}

/** Lets a middleware react as soon as the endpoint responds, without waiting for the commit to the store. */
export function observeCall<Api>(call: EndpointCall<Api>, { onResult, onError }: CallListener): EndpointCall<Api> {
  return {
    ...call,
    send: (api, signal) =>
      call.send(api, signal).then(
        (result) => {
          onResult(result);
          return result;
        },
        (error: unknown) => {
          onError?.(error);
          throw error;
        },
      ),
  };
}
