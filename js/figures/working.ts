/** Formulas that a reader can check by hand: their numbers carry as many digits as it takes to get the result. */
import { brief, scientific } from "./format";

/** Part of a formula, and what it comes to as it is written. NaN where that cannot be said. */
export interface Term {
  text: string;
  value: number;
}

/** Writes a number, in its `usual` text unless more digits are needed. */
export type Writer = (value: number, usual: string) => Term;

const MOST_DIGITS = 10;

const joined =
  (sign: string, combine: (a: number, b: number) => number) =>
  (terms: Term[]): Term => ({
    text: terms.map(({ text }) => text).join(` ${sign} `),
    value: terms.map(({ value }) => value).reduce(combine),
  });
export const sum = joined("+", (a, b) => a + b);
export const difference = joined("−", (a, b) => a - b);
export const product = joined("×", (a, b) => a * b);
export const quotient = joined("÷", (a, b) => a / b);
export const bracketed = ({ text, value }: Term): Term => ({ text: `(${text})`, value });
export const ELLIPSIS: Term = { text: "…", value: NaN };

function written(text: string): Term {
  const digits = text
    .replace("×10", "e")
    .replace(/[−⁻]/g, "-")
    .replace(/[⁰¹²³⁴-⁹]/g, (digit) => digit.normalize("NFKC"));
  return { text, value: Number(digits) };
}

const writerOf =
  (digits: number): Writer =>
  (value, usual) => {
    if (!digits || !(value > 1e-300 && value < Infinity)) return written(usual);
    return written(value < 1e-5 ? scientific(Math.log(value), digits) : brief(value, digits));
  };

/** `formula = result`, where `print` gives results. If no number of digits makes that hold, the sign is ≈. */
export function working(
  formula: (write: Writer) => Term,
  result: string,
  print: (value: number) => string,
): string {
  for (let digits = 0; digits <= MOST_DIGITS; digits = Math.max(4, digits + 1)) {
    const { text, value } = formula(writerOf(digits));
    if (text.includes(ELLIPSIS.text) && Number.isNaN(value)) return `${text} = ${result}`;
    if (written(print(value)).value === written(result).value || print(value) === result)
      return `${text} = ${result}`;
  }
  return `${formula(writerOf(0)).text} ≈ ${result}`;
}
