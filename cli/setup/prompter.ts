import { createInterface } from "node:readline";
import { getErrorMessage, UserError } from "../../engine/errors.ts";

export interface Prompter {
  /** Repeats until `validate` throws no `UserError`. Empty input selects `defaultAnswer`; `""` is not validated. */
  ask(question: string, defaultAnswer?: string, validate?: (answer: string) => unknown): Promise<string>;
  confirm(question: string): Promise<boolean>;
  close(): void;
}

export function openPrompter(): Prompter {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  // Unlike `question`, the iterator keeps lines that were pasted or piped ahead of their prompts.
  const lines = terminal[Symbol.asyncIterator]();
  let isOpen = true;
  terminal.on("close", () => {
    isOpen = false;
  });
  terminal.on("SIGINT", () => process.exit(130));

  const askQuestion: Prompter["ask"] = async (question, defaultAnswer = "", validate) => {
    const prompt = `${question}${defaultAnswer && ` [${defaultAnswer}]`}: `;
    if (isOpen) {
      terminal.setPrompt(prompt);
      terminal.prompt();
    } else process.stdout.write(prompt);
    const line = await lines.next();
    if (line.done) throw new UserError("\nThe input ended before the last question. Nothing was written.");
    const answer = line.value.trim() || defaultAnswer;
    try {
      if (answer) validate?.(answer);
      return answer;
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      console.log(getErrorMessage(error));
      return askQuestion(question, defaultAnswer, validate);
    }
  };
  return {
    ask: askQuestion,
    confirm: async (question) => /^y(es)?$/i.test(await askQuestion(`${question} (y/N)`)),
    close: () => terminal.close(),
  };
}
