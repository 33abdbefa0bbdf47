import { CallError } from "./types.ts";

/** Allows a long streamed reply, which takes about 250 bytes per token. */
export const MAX_REPLY_BYTES = 8 * 1024 * 1024;

export const createReplyTooLargeError = (limit: number): CallError =>
  new CallError("rejected", `its reply is over ${limit} bytes and was cut off. Raise max_reply_bytes to allow it`, {
    billed: true,
  });
