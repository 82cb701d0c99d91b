/** A probability, as people write one. */

import { clip, Problem, type Values } from "./problem";
import { spell } from "./table";

const LARGEST = 1e300; // so that no sum of weights overflows
const DECIMAL = "([+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+))(?:[eE]([+-]?[0-9]{1,4}))?";
const NUMBER = new RegExp(`^${DECIMAL}(?:\\s*(?:(%)|/\\s*${DECIMAL}))?$`);
const toAscii = (text: string) =>
  text.replace(/[！-～−]/g, (wide) =>
    wide === "−" ? "-" : String.fromCharCode(wide.charCodeAt(0) - 0xfee0),
  );

/** A number, or text such as 0.6, "0,6", 60% or 3/5. */
export function readProbability(value: unknown, place: Values = {}, normalize = false): number {
  let number = typeof value === "number" ? value : NaN;
  if (typeof value === "string") {
    const text = value.trim();
    if (!text) throw new Problem("no_probability", place);
    if (normalize && /^[1-9][0-9]{0,2},[0-9]{3}$/.test(text)) {
      throw new Problem("ambiguous_number", { ...place, text });
    }
    const match = NUMBER.exec(toAscii(text));
    if (match) {
      const [, digits, exponent, percent, divisorDigits, divisorExponent] = match;
      // A percentage moves the point, since dividing by 100 would round a second time.
      number = scaled(digits, Number(exponent ?? 0) - (percent ? 2 : 0));
      if (divisorDigits) number /= scaled(divisorDigits, Number(divisorExponent ?? 0));
    }
    if (!(Math.abs(number) <= LARGEST)) {
      throw new Problem("bad_probability", { ...place, text: clip(spell(text.split(/\s+/))) });
    }
  }
  if (!(Math.abs(number) <= LARGEST)) throw new Problem("not_a_number", place);
  if (number < 0) throw new Problem("negative_probability", place);
  return Math.abs(number); // never -0
}

const scaled = (digits: string, exponent: number) => Number(`${digits.replace(",", ".")}e${exponent}`);
