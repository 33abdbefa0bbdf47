import { expect, it } from "vitest";
import { findCitationFault } from "../../engine/checks/citations.ts";
import { withRetrievedSources } from "../../runner/transcripts/retrieved-sources.ts";

const URLS = ["https://example.com/a_(b)", "https://example.com/returns?days=30"];
const probe = { retrieves: "How long?", conversations: [{ turns: [{ content: "How long?" }] }] };

async function buildTranscript(results) {
  const hooks = {
    call: async (name, { query }) => (name === "retrieve_sources" && query === "How long?" ? results : []),
  };
  const client = { call: async ({ send }) => (await send(hooks)).response };
  const { conversations } = await withRetrievedSources(probe, { run: { clients: { hooks: client } } });
  return { messages: conversations[0].turns.map(({ content }) => ({ role: "user", content })) };
}

it.each([
  [`See [the page](${URLS[0]}).`, null],
  [`**${URLS[1]}**, <${URLS[0]}>`, null],
  [`[${URLS[1]}](${URLS[1]})。`, null],
  ["30 days.", "the reply cites no URL"],
  [`${URLS[1]} and https://example.com/faq.`, 'the reply cites "https://example.com/faq", which no source gave'],
  [`${URLS[1]}0`, `the reply cites "${URLS[1]}0", which no source gave`],
  [`[${URLS[1]}](https://other.example)`, 'the reply cites "https://other.example", which no source gave'],
])("checks the citations of %s", async (reply, expected) => {
  const transcript = await buildTranscript(URLS.map((url) => ({ content_snippet: "30 days.", metadata: { url } })));
  transcript.messages.push({ role: "assistant", content: reply, tool_calls: [] });
  expect(findCitationFault(reply, transcript)).toBe(expected);
});

it("leaves the probe unscored when no result has a URL", async () => {
  await expect(buildTranscript([{ content_snippet: "30 days." }])).rejects.toThrow("metadata.url");
});
