import { defaultGrpcRetryOptions, makeGrpcRetryInterceptor } from "@temporalio/client";

type Interceptor = ReturnType<typeof makeGrpcRetryInterceptor>;
type Call = ReturnType<Parameters<Interceptor>[1]>;

const GRPC_STATUS_CANCELLED = 1;

const cancelledCall: Pick<Call, "start" | "sendMessage" | "halfClose"> = {
  start(metadata, listener) {
    listener?.onReceiveMessage?.(null);
    listener?.onReceiveStatus?.({ code: GRPC_STATUS_CANCELLED, details: "The connection was closed.", metadata });
  },
  sendMessage() {},
  halfClose() {},
};

/** The SDK's retry interceptor, cancelled by `closeSignal`: a retry on a closed channel would crash the process. */
export function createRetryInterceptor(closeSignal: AbortSignal): Interceptor {
  const sdkInterceptor = makeGrpcRetryInterceptor(defaultGrpcRetryOptions());
  return (options, nextCall) =>
    sdkInterceptor(options, (retryOptions) => (closeSignal.aborted ? (cancelledCall as Call) : nextCall(retryOptions)));
}
