/** A probability or a reward, as people write one. */

import { clip, Problem, type Values } from "./problem";
import { type Reward, spell } from "./table";

const LARGEST = 1e300; // so that no sum of weights overflows
const DECIMAL = "([+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+))(?:[eE]([+-]?[0-9]{1,4}))?";
const NUMBER = new RegExp(`^${DECIMAL}(?:\\s*(?:(%)|/\\s*${DECIMAL}))?$`);
const AMBIGUOUS = /^[1-9][0-9]{0,2},[0-9]{3}$/;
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
    if (normalize && AMBIGUOUS.test(text)) {
      throw new Problem("ambiguous_number", { ...place, text });
    }
    number = numberIn(text);
    if (!(Math.abs(number) <= LARGEST)) {
      throw new Problem("bad_probability", { ...place, text: clip(spell(text.split(/\s+/))) });
    }
  }
  if (!(Math.abs(number) <= LARGEST)) throw new Problem("not_a_number", place);
  if (number < 0) throw new Problem("negative_probability", place);
  return Math.abs(number); // never -0
}

/** Never refused here, since a table may have a column of that name for some other purpose. */
export function readReward(value: unknown): Reward {
  if (value === undefined || value === null) return undefined;
  const text = typeof value === "string" ? value.trim() : "?";
  const number = typeof value === "number" || typeof value === "boolean" ? Number(value) : numberIn(text);
  return Math.abs(number) <= LARGEST && !AMBIGUOUS.test(text.replace(/^-/, ""))
    ? number + 0
    : text || undefined;
}

function numberIn(text: string): number {
  const [, digits, exponent, percent, divisorDigits, divisorExponent] = NUMBER.exec(toAscii(text)) ?? [];
  if (!digits) return NaN;
  // A percentage moves the point, since dividing by 100 would round a second time.
  const number = scaled(digits, Number(exponent ?? 0) - (percent ? 2 : 0));
  return divisorDigits ? number / scaled(divisorDigits, Number(divisorExponent ?? 0)) : number;
}

const scaled = (digits: string, exponent: number) => Number(`${digits.replace(",", ".")}e${exponent}`);
