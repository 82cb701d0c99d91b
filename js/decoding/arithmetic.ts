/**
 * exp, log and sums that give the same bits everywhere.
 *
 * The built-in ones differ in the last bit between numpy, Python and each browser. These use only operations
 * that IEEE 754 defines exactly, in a fixed order, and are good to 2 ulp.
 */

export const TIE = 1e-12; // this close to the best value, or to a cut, counts as equal to it
export const LN2 = Math.LN2;
const LN2_HIGH = 2977044471 / 4294967296; // so few bits that its product with an exponent is exact
const LN2_LOW = 1.9082149292705877e-10;
const factorial = (n: number): number => (n ? n * factorial(n - 1) : 1);
const EXP_SERIES = Float64Array.from({ length: 12 }, (_, i) => 1 / factorial(13 - i));
const LOG_SERIES = Float64Array.from({ length: 11 }, (_, i) => 2 / (23 - 2 * i));

// JavaScript has no ldexp or frexp, and does not promise that 2 ** k is exact.
const TWO_TO = new Float64Array(2098); // 2^k at k + 1074
for (let i = 0, power = Number.MIN_VALUE; i < TWO_TO.length; i++, power *= 2) TWO_TO[i] = power;
const bits = new DataView(new ArrayBuffer(8));

function horner(coefficients: Float64Array, x: number): number {
  let value = 0;
  for (let i = 0; i < coefficients.length; i++) value = value * x + coefficients[i];
  return value;
}

/** e^x = 2^k e^r, with r small enough for a short Taylor series. For x up to 709. */
export function exp(x: number): number {
  if (x < -750) return 0;
  const k = Math.floor(x / LN2 + 0.5);
  const r = x - k * LN2_HIGH - k * LN2_LOW;
  const nearOne = 1 + (r + r * r * horner(EXP_SERIES, r));
  const half = k >> 1; // 2^k itself may be too small for a float
  return nearOne * TWO_TO[half + 1074] * TWO_TO[k - half + 1074];
}

/** ln x = k ln 2 + ln(1 + f), the last by the series of 2 atanh(f / (2 + f)). For finite x >= 0. */
export function log(x: number): number {
  if (x === 0) return -Infinity;
  const lift = x < 1e-300 ? 64 : 0; // a subnormal number keeps its exponent elsewhere
  bits.setFloat64(0, x * TWO_TO[lift + 1074]);
  const top = bits.getUint32(0);
  bits.setUint32(0, (top & 0xfffff) | 0x3fe00000);
  const mantissa = bits.getFloat64(0);
  const small = mantissa < Math.SQRT1_2;
  const k = (top >>> 20) - 1022 - lift - Number(small);
  const f = (small ? 2 * mantissa : mantissa) - 1;
  const s = f / (2 + f);
  const tail = s * s * horner(LOG_SERIES, s * s);
  return k * LN2_HIGH + (f - (s * (f - tail) - k * LN2_LOW));
}

/** ln(1 + x), for -1 <= x <= 0. Dividing by what was really added undoes the rounding of 1 + x. */
export const log1p = (x: number): number => (1 + x === 1 ? x : log(1 + x) * (x / (1 + x - 1)));

/** e^x - 1, for x <= 0, by the same device. */
export function expm1(x: number): number {
  const least = Math.max(x, -50);
  const power = exp(least);
  return power === 1 ? x : (power - 1) * (least / log(power));
}

/** The log of each running sum of e^logs, which are finite. */
export function logRunningSum(logs: number[]): number[] {
  let [sum, tiny] = [0, 0];
  const result = logs.map((each) => {
    sum += exp(each);
    if (sum >= 1e-290) return log(sum);
    tiny++; // these sums have lost digits, so they are made in logs, by doubling
    return each;
  });
  for (let reach = 1; reach < tiny; reach *= 2) {
    for (let i = tiny - 1; i >= reach; i--) {
      const [here, before] = [result[i], result[i - reach]];
      result[i] = Math.max(here, before) + log(1 + exp(-Math.abs(here - before)));
    }
  }
  return result;
}

// The rest work on one row of many laid end to end: the values from `start` up to `end`.

export function rowSum(values: Float64Array, start: number, end: number): number {
  let sum = 0;
  for (let i = start; i < end; i++) sum += values[i];
  return sum;
}

export function rowMax(values: Float64Array, start: number, end: number): number {
  let largest = -Infinity;
  for (let i = start; i < end; i++) if (values[i] > largest) largest = values[i];
  return largest;
}

/** Turns the row of `logP` from log weights into log probabilities, fills `p`, and returns the log total. */
export function softmax(p: Float64Array, logP: Float64Array, start: number, end: number): number {
  const largest = rowMax(logP, start, end);
  for (let i = start; i < end; i++) p[i] = exp(logP[i] - largest);
  const weight = rowSum(p, start, end);
  const logWeight = log(weight);
  for (let i = start; i < end; i++) {
    p[i] /= weight;
    logP[i] = logP[i] - largest - logWeight;
  }
  return largest + logWeight;
}
