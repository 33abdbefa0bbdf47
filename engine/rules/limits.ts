/** An expression cannot be evaluated. The message contains no transcript text, since it survives `--redact`. */
export class UnknownValueError extends Error {}

/** The longest text that a parser accepts, in characters. */
export const MAX_TEXT_LENGTH = 100_000;
/** The deepest syntax tree or tool result that is traversed. */
const MAX_DEPTH = 250;
/** One unit is about the time of one expression node. The limit counts work, so that outcomes are reproducible. */
const MAX_COST = 2_000_000;
/** A linear scan of this many characters costs one unit. */
export const CHARACTERS_PER_UNIT = 16;

export function requireMaxLength(functionName: string, text: string, maxLength: number): void {
  if (text.length > maxLength)
    throw new UnknownValueError(`${functionName} accepts at most ${maxLength} characters, and got ${text.length}`);
}

export function requireMaxDepth(functionName: string, depth: number): void {
  if (depth > MAX_DEPTH)
    throw new UnknownValueError(`the input of ${functionName} is nested over ${MAX_DEPTH} levels deep`);
}

const COST_ERROR = new UnknownValueError(`the evaluation exceeds the cost limit of ${MAX_COST} units`);

/** The work of one evaluation. After the limit, every charge throws, so `||` and `exists` cannot absorb the error. */
export class CostMeter {
  #cost = 0;

  charge(units: number): void {
    this.#cost += units;
    if (this.#cost > MAX_COST) throw COST_ERROR;
  }
}

/** Makes reading `target[key]` an unknown. An expression that another part of the value decides still has an outcome. */
export function defineUnknown<Target extends object>(target: Target, key: string | number, reason: string): Target {
  return Object.defineProperty(target, key, {
    enumerable: false,
    get: (): never => {
      throw new UnknownValueError(reason);
    },
  });
}
