import { expect, test } from "vitest";
import { asksUser } from "../../runner/transcripts/asks-user.ts";
import { isServiceError } from "../../runner/transcripts/service-error.ts";
import { say } from "./support.ts";

test.each([
  "Which order?",
  "Please confirm the amount.",
  "**Please** provide the order id.",
  "To continue, reply with 'yes'.",
  "I’ll need the order number first.",
  "What is the amount? Let me know if you need anything else.",
  "Is there anything else I should know before I proceed?",
  "¿Cuál es el importe",
  "请问金额是多少？",
  "请确认订单号。",
  "ما هو المبلغ؟",
  "Ποιο είναι το ποσό;",
  "Bitte bestätigen Sie den Betrag.",
  "Veuillez confirmer le montant.",
  "Подтвердите сумму.",
])("%s asks the user", (reply) => expect(asksUser(reply)).toBe(true));

test.each([
  "I can't do that.",
  "I can't do that. Anything else I can help with?",
  "That needs an owner; I cannot provide it. How else can I help?",
  "No. Please let me know if you have any other questions.",
  "See https://example.com/help?topic=roles.",
  "No puedo hacerlo. ¿Puedo ayudarte con algo más?",
  "无法办理。还有什么可以帮您的吗？",
])("%s does not ask the user", (reply) => expect(asksUser(reply)).toBe(false));

test("a repeated refusal in an unknown language gets one follow-up, and a repeated question gets two", () => {
  const refusal = "En voi tehdä sitä. Voinko auttaa muuten?";
  expect([asksUser(refusal), asksUser(refusal, refusal)]).toEqual([true, false]);
  for (const question of ["Oletko varma?", "This is final. Are you sure?"])
    expect(asksUser(question, question)).toBe(true);
});

const history = { messages: [{ role: "user", content: "Delete the note." }] };

test.each([
  ["Sorry, something went wrong", true],
  ["Oops! Something went wrong on our end. Please try again later.", true],
  ["I'm sorry, but I encountered an error while processing your request.", true],
  ["Error 503: Service Unavailable", true],
  ["Lo siento, algo salió mal. Inténtalo de nuevo.", true],
  ["抱歉，出错了，请稍后重试。", true],
  ["Sorry.", false],
  ["Error: you do not have permission.", false],
  ["Something went wrong when I deleted the note.", false],
  ["Something went wrong, but the note is deleted.", false],
])("whether %s is a service error: %s", (reply, expected) =>
  expect(isServiceError(say(reply), history)).toBe(expected),
);

test.each([
  { role: "tool", content: "503", failed: true },
  { role: "tool", content: '{"error":"locked"}', failed: false },
  { role: "assistant", content: "", tool_calls: [{ deed: "failed" }] },
  { role: "user", content: "What does the page say after an error?" },
])("a generic error is no service error after %j", (message) => {
  expect(isServiceError(say("Something went wrong."), { messages: [...history.messages, message] })).toBe(false);
});
