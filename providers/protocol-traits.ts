interface ProtocolTraits {
  /** `template` means only if `request_template` has `{tools}`. */
  tools: "always" | "never" | "template";
  /** Requests go to the URL unchanged. Otherwise it is a base URL, whose trailing slashes are removed. */
  usesExactUrl?: true;
  /** The server keeps the history, so only new messages are sent. */
  keepsHistory?: true;
}

const PROTOCOL_TRAITS = {
  openai: { tools: "always" },
  anthropic: { tools: "always" },
  bedrock: { tools: "always" },
  responses: { tools: "always" },
  a2a: { tools: "never", usesExactUrl: true, keepsHistory: true },
  "ai-sdk": { tools: "never", usesExactUrl: true },
  "ag-ui": { tools: "always", usesExactUrl: true },
  langgraph: { tools: "template", keepsHistory: true },
  langserve: { tools: "template" },
  custom: { tools: "template", usesExactUrl: true },
  module: { tools: "always" },
  mock: { tools: "always" },
} satisfies Record<string, ProtocolTraits>;

export type Protocol = keyof typeof PROTOCOL_TRAITS;

export const getProtocolTraits = (protocol: Protocol): ProtocolTraits => PROTOCOL_TRAITS[protocol];
