import OpenAI from "openai";
import { createSdkSettings } from "./sdk.ts";

export const createOpenaiClient = (base: string): OpenAI =>
  new OpenAI({ ...createSdkSettings(base), organization: null, project: null, adminAPIKey: null });
