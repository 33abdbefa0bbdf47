import { type Command, InvalidArgumentError, Option } from "commander";

type Parser<T> = (text: string, previous: T | undefined) => T;

function createNumberParser(pattern: RegExp, isInRange: (value: number) => boolean, expected: string): Parser<number> {
  return (text) => {
    const value = Number(text);
    if (pattern.test(text.trim()) && value <= Number.MAX_SAFE_INTEGER && isInRange(value)) return value;
    throw new InvalidArgumentError(`Expected ${expected}.`);
  };
}

const INTEGER_PATTERN = /^\d+$/;
const DECIMAL_PATTERN = /^(\d+\.?\d*|\.\d+)$/;

export const parseNonNegativeInteger = createNumberParser(INTEGER_PATTERN, () => true, "a whole number, 0 or more");
export const parsePositiveInteger = createNumberParser(
  INTEGER_PATTERN,
  (value) => value > 0,
  "a whole number, 1 or more",
);
export const parseNonNegativeNumber = createNumberParser(
  DECIMAL_PATTERN,
  () => true,
  "a number, 0 or more, such as 0.7",
);
export const parsePositiveNumber = createNumberParser(
  DECIMAL_PATTERN,
  (value) => value > 0,
  "a number above 0, such as 30 or 2.5",
);
export const parseFraction = createNumberParser(
  DECIMAL_PATTERN,
  (value) => value <= 1,
  "a number from 0 to 1, such as 0.85",
);

const parseProbeCount = createNumberParser(INTEGER_PATTERN, (value) => value > 0, "all, or a whole number, 1 or more");
export const parseGateProbes: Parser<number | "all"> = (text) =>
  text.toLowerCase() === "all" ? "all" : parseProbeCount(text, undefined);

export const appendValue: Parser<string[]> = (text, previous = []) => [...previous, text];

export function createOption<T>(flags: string, description: string, parse?: Parser<T>): Option {
  const option = new Option(flags, description);
  return parse ? option.argParser(parse) : option;
}

/** An option whose value must be one of `choices`, compared case-insensitively. */
export function createChoiceOption(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text) => {
    if (choices.includes(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Choose from: ${choices.join(", ")}.`);
  });
}

export function addOptionGroup(command: Command, heading: string, options: Option[]): Command {
  for (const option of options) command.addOption(option.helpGroup(`${heading}:`));
  return command;
}
