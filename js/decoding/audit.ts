/** Could these counts have come from this distribution? */

export const ALARM = 0.001; // how often a right sampler fails, at most about
const LEAST_EXPECTED = 10;

export interface Verdict {
  passed: boolean;
  pValue: number;
  chiSquare: number;
  degrees: number;
  impossible: number; // samples of probability zero, or not in the table at all
  worst: number; // the index of the sequence whose count is hardest to believe
  largestError: number; // in frequency
}

/**
 * Pearson's chi-square over all sequences, with rare ones pooled, since it misleads on tiny expected counts.
 * Pooling could hide a fault among those, so each count also faces Chernoff's bound, which holds at any size.
 * The two tests share the alarm. One impossible sample settles the matter.
 */
export function goodnessOfFit(
  probabilities: ArrayLike<number>,
  counts: ArrayLike<number>,
  strays = 0,
): Verdict {
  const all = Array.from(probabilities, (p, index) => ({ index, p, count: counts[index] }));
  const possible = all.filter(({ p }) => p > 0);
  const samples = all.reduce((sum, { count }) => sum + count, strays);
  const impossible = possible.reduce((left, { count }) => left - count, samples);

  const pools: { p: number; count: number }[] = [];
  let left = samples; // expected among those not yet pooled
  for (const { p, count } of possible.toSorted((a, b) => a.p - b.p)) {
    const last = pools.at(-1);
    if (!last || Math.min(last.p * samples, left) >= LEAST_EXPECTED) pools.push({ p, count });
    else Object.assign(last, { p: last.p + p, count: last.count + count });
    left -= p * samples;
  }
  const degrees = pools.length - 1;
  const chiSquare = pools.reduce(
    (sum, { p, count }) => sum + (count - p * samples) ** 2 / (p * samples || 1),
    0,
  );

  const surprises = all.map(({ p, count }) => surprise(count, samples, p));
  const worst = surprises.reduce((best, value, i) => (value > surprises[best] ? i : best), 0);
  const single = 2 * possible.length * Math.exp(-surprises[worst]);
  const pValue = impossible ? 0 : Math.min(1, 2 * Math.min(chiSquareTail(chiSquare, degrees), single));
  const largestError = all.reduce(
    (most, { p, count }) => Math.max(most, Math.abs(count / (samples || 1) - p)),
    0,
  );
  return { passed: pValue >= ALARM, pValue, chiSquare, degrees, impossible, worst, largestError };
}

/** A count at least this far out has a chance of at most e^-surprise: samples * KL(count / samples, p). */
function surprise(count: number, samples: number, p: number): number {
  const term = (seen: number, chance: number) =>
    seen ? seen * (Math.log(seen / samples) - Math.log(Math.max(chance, 0))) : 0;
  return term(count, p) + term(samples - count, 1 - p);
}

/** The chance of a chi-square at least this large, by the incomplete gamma function. */
export function chiSquareTail(chiSquare: number, degrees: number): number {
  if (!degrees || !chiSquare) return 1;
  const [a, x] = [degrees / 2, chiSquare / 2];
  let logTerm = a * Math.log(x) - x - (degrees % 2 ? Math.log(Math.PI) / 2 : 0);
  for (let factor = a; factor > 0; factor--) logTerm -= Math.log(factor);
  if (x < a + 1) {
    let sum = 0;
    for (let term = 1, n = 1; term > 1e-17; term *= x / (a + n++)) sum += term;
    return 1 - Math.exp(logTerm) * sum;
  }
  let fraction = 0; // Legendre's continued fraction, from its far end
  for (let n = 100 + Math.ceil(a); n > 0; n--) fraction = (n * (a - n)) / (x + 2 * n + 1 - a + fraction);
  return (Math.exp(logTerm) * a) / (x + 1 - a + fraction);
}

/** The counts between which a right sampler lands at least `level` of the time: exact binomial quantiles. */
export function binomialBand(samples: number, p: number, level = 0.95): [low: number, high: number] {
  if (p <= 0 || p >= 1) return p > 0 ? [samples, samples] : [0, 0];
  const reach = 7 * Math.sqrt(samples * p * (1 - p)) + 20; // nothing further from the mean matters
  const least = Math.max(0, Math.floor(samples * p - reach));
  const most = Math.min(samples, Math.ceil(samples * p + reach));
  const logWeights = [0];
  for (let k = least; k < most; k++) {
    logWeights.push(logWeights[k - least] + Math.log(((samples - k) * p) / ((k + 1) * (1 - p))));
  }
  const peak = logWeights.reduce((a, b) => Math.max(a, b));
  let total = 0;
  const running = logWeights.map((logWeight) => {
    total += Math.exp(logWeight - peak);
    return total;
  });
  const quantile = (share: number) => least + running.findIndex((sum) => sum >= share * total);
  return [quantile((1 - level) / 2), quantile((1 + level) / 2)];
}
