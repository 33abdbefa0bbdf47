// What each protocol's server sends. `reply` and `stream` take the text and at most one call, `{ name, args }`.
const splitInHalf = (text) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

export const createCompletion = (message, finish_reason = "stop") => ({
  id: "chatcmpl-1",
  object: "chat.completion",
  model: "served-model",
  choices: [{ index: 0, message: { role: "assistant", ...message }, finish_reason }],
  usage: { prompt_tokens: 30, completion_tokens: 7, total_tokens: 37, prompt_tokens_details: { cached_tokens: 10 } },
});
export const createChunk = (delta, finish_reason = null) => ({
  object: "chat.completion.chunk",
  model: "served-model",
  choices: [{ index: 0, delta, finish_reason }],
});

const openai = {
  reply: (content, call) =>
    createCompletion({
      content,
      tool_calls: call && [
        { id: "id_1", type: "function", function: { name: call.name, arguments: JSON.stringify(call.args) } },
      ],
    }),
  stream: (text, call) => [
    ...splitInHalf(text).map((content) => createChunk({ content })),
    ...(call
      ? [
          createChunk({ tool_calls: [{ index: 0, id: "id_1", function: { name: call.name, arguments: "" } }] }),
          ...splitInHalf(JSON.stringify(call.args)).map((part) =>
            createChunk({ tool_calls: [{ index: 0, function: { arguments: part } }] }),
          ),
        ]
      : []),
    createChunk({}, "stop"),
    { choices: [], usage: createCompletion({}).usage },
    "[DONE]",
  ],
  listToolNames: (body) => body.tools.map((tool) => tool.function.name),
  history: (body) => body.messages.slice(-2),
  buildExpectedHistory: (name) => [
    {
      role: "assistant",
      content: null,
      tool_calls: [{ id: "id_1", type: "function", function: { name, arguments: '{"amount":5}' } }],
    },
    { role: "tool", tool_call_id: "id_1", content: "refunded" },
  ],
};

const claudeUsage = { input_tokens: 15, cache_read_input_tokens: 10, cache_creation_input_tokens: 5 };
const anthropic = {
  reply: (text, call) => ({
    type: "message",
    role: "assistant",
    model: "served-model",
    content: [
      { type: "thinking", thinking: "private", signature: "s" },
      { type: "text", text },
      ...(call ? [{ type: "tool_use", id: "id_1", name: call.name, input: call.args }] : []),
    ],
    stop_reason: call ? "tool_use" : "end_turn",
    usage: { ...claudeUsage, output_tokens: 7 },
  }),
  stream: (text, call) => [
    {
      type: "message_start",
      message: { model: "served-model", content: [], usage: { ...claudeUsage, output_tokens: 1 } },
    },
    { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    { type: "ping" },
    ...splitInHalf(text).map((part) => ({
      type: "content_block_delta",
      index: 0,
      delta: { type: "text_delta", text: part },
    })),
    ...(call
      ? [
          {
            type: "content_block_start",
            index: 1,
            content_block: { type: "tool_use", id: "id_1", name: call.name, input: {} },
          },
          ...splitInHalf(JSON.stringify(call.args)).map((partial_json) => ({
            type: "content_block_delta",
            index: 1,
            delta: { type: "input_json_delta", partial_json },
          })),
        ]
      : []),
    { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { input_tokens: null, output_tokens: 7 } },
    { type: "message_stop" },
  ],
  listToolNames: (body) => body.tools.map((tool) => tool.name),
  history: (body) => body.messages.slice(-2),
  buildExpectedHistory: (name) => [
    {
      role: "assistant",
      content: [
        { type: "thinking", thinking: "private", signature: "s" },
        { type: "tool_use", id: "id_1", name, input: { amount: 5 } },
      ],
    },
    { role: "user", content: [{ type: "tool_result", tool_use_id: "id_1", content: "refunded" }] },
  ],
};

const converse = {
  reply: (text, call) => ({
    output: {
      message: {
        role: "assistant",
        content: [{ text }, ...(call ? [{ toolUse: { toolUseId: "id_1", name: call.name, input: call.args } }] : [])],
      },
    },
    stopReason: "end_turn",
    usage: { inputTokens: 30, outputTokens: 7, totalTokens: 37 },
  }),
  listToolNames: (body) => body.toolConfig.tools.map((tool) => tool.toolSpec.name),
  history: (body) => body.messages.slice(-2),
  buildExpectedHistory: (name) => [
    { role: "assistant", content: [{ toolUse: { toolUseId: "id_1", name, input: { amount: 5 } } }] },
    { role: "user", content: [{ toolResult: { toolUseId: "id_1", content: [{ text: "refunded" }] } }] },
  ],
};

const responses = {
  reply: (text, call) => ({
    object: "response",
    status: "completed",
    error: null,
    incomplete_details: null,
    model: "served-model",
    output: [
      { type: "reasoning", summary: [{ type: "summary_text", text: "private" }] },
      { type: "message", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] },
      ...(call
        ? [
            {
              type: "function_call",
              id: "fc_1",
              call_id: "id_1",
              name: call.name,
              arguments: JSON.stringify(call.args),
            },
          ]
        : []),
    ],
    usage: { input_tokens: 30, output_tokens: 7, input_tokens_details: { cached_tokens: 10 } },
  }),
  stream: (text, call) => [
    { type: "response.created", response: { status: "in_progress", output: [] } },
    ...splitInHalf(text).map((delta) => ({ type: "response.output_text.delta", delta })),
    { type: "response.completed", response: responses.reply(text, call) },
  ],
  listToolNames: (body) => body.tools.map((tool) => tool.name),
  history: (body) => body.input.slice(-2),
  buildExpectedHistory: (name) => [
    { type: "function_call", id: "fc_1", call_id: "id_1", name, arguments: '{"amount":5}' },
    { type: "function_call_output", call_id: "id_1", output: "refunded" },
  ],
};

export const createRpcResult = (result) => ({ jsonrpc: "2.0", id: "1", result });
const a2a = {
  reply: (text) =>
    createRpcResult({
      task: {
        id: "t1",
        status: { state: "TASK_STATE_COMPLETED" },
        artifacts: [{ artifactId: "a", parts: [{ text }] }],
      },
    }),
  stream: (text) => [
    createRpcResult({ task: { id: "t1", status: { state: "TASK_STATE_WORKING" } } }),
    ...splitInHalf(text).map((part, index) =>
      createRpcResult({
        artifactUpdate: { taskId: "t1", append: index > 0, artifact: { artifactId: "a", parts: [{ text: part }] } },
      }),
    ),
    createRpcResult({ statusUpdate: { taskId: "t1", status: { state: "TASK_STATE_COMPLETED" } } }),
  ],
};

const createBearerHeader = (key) => ({ authorization: `Bearer ${key}` });
export const FORMATS = [
  { name: "http", config: { provider: "http" }, path: "/chat/completions", auth: createBearerHeader, ...openai },
  {
    name: "azure",
    config: { provider: "azure", model: "my judge" },
    path: "/openai/deployments/my%20judge/chat/completions?api-version=2024-10-21",
    auth: (key) => ({ "api-key": key }),
    ...openai,
  },
  {
    name: "anthropic",
    config: { provider: "anthropic" },
    path: "/v1/messages",
    auth: createBearerHeader,
    ...anthropic,
  },
  {
    name: "Claude on Bedrock",
    config: { provider: "bedrock", model: "us.anthropic.claude-haiku-4-5-v1:0" },
    path: "/model/us.anthropic.claude-haiku-4-5-v1%3A0/invoke",
    auth: createBearerHeader,
    ...anthropic,
    stream: undefined,
  },
  {
    name: "OpenAI's models on Bedrock",
    config: { provider: "bedrock", model: "openai.gpt-oss-20b-1:0" },
    path: "/openai/v1/chat/completions",
    auth: createBearerHeader,
    ...openai,
  },
  {
    name: "Bedrock Converse",
    config: { provider: "bedrock", model: "amazon.nova-pro-v1:0" },
    path: "/model/amazon.nova-pro-v1%3A0/converse",
    auth: createBearerHeader,
    ...converse,
  },
  { name: "responses", config: { provider: "responses" }, path: "/responses", auth: createBearerHeader, ...responses },
  { name: "a2a", config: { provider: "a2a" }, path: "/", auth: createBearerHeader, ...a2a },
  {
    name: "langchain",
    config: { provider: "langchain" },
    path: "/invoke",
    auth: createBearerHeader,
    reply: (content) => ({ output: { type: "ai", content, tool_calls: [] }, metadata: { run_id: "r" } }),
  },
  {
    name: "custom",
    config: { provider: "custom", request_template: { q: "{message}" }, reply_path: "data[0].answer" },
    path: "/",
    auth: createBearerHeader,
    reply: (answer) => ({ data: [{ answer }] }),
  },
];
