import type { Message, Transcript } from "../../engine/transcript.ts";

type UserTurn = Extract<Message, { role: "user" }>;

/** Plays the user's side of one conversation. */
export interface TurnGenerator {
  /** Null ends the conversation. The same `transcript` must give the same turn, so that a resume repeats no call. */
  getNextTurn(transcript: Transcript): Promise<UserTurn | null>;
}
