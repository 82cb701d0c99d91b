/** The truncation rules. Options, link keys and controls all follow from the table at the end. */

import { log, TIE } from "./arithmetic";
import { keepBest } from "./search";

/** Says which tokens of one row to keep. Given only the head of a row, it needs the whole row's `entropy`. */
type Keep = (p: number[], logP: number[], value: number, entropy?: number) => boolean[];

/** The k likeliest, and any tied with the last of them. */
const topK: Keep = (_, logP, k) => {
  const cut = logP.toSorted(highestFirst)[Math.min(k, logP.length) - 1];
  return logP.map((x) => x >= cut - TIE);
};

/** The fewest of the likeliest that together reach `mass`. */
const topP: Keep = (p, logP, mass) => {
  const run = shortestRun(p, logP, mass);
  return keepBest(logP, run.length, logP[run[run.length - 1]]);
};

/** Those at least `share` times as likely as the likeliest. */
const minP: Keep = (_, logP, share) => {
  const cut = logP.reduce((a, b) => Math.max(a, b)) + log(share);
  return logP.map((x) => x >= cut - TIE);
};

/** Those whose surprise is nearest the row's entropy, until they reach `mass`, ties included. */
const typical: Keep = (p, logP, mass, given) => {
  const entropy = given ?? -p.reduce((sum, x, i) => (x ? sum + x * logP[i] : sum), 0);
  const nearness = logP.map((x) => -Math.abs(-x - entropy));
  const run = shortestRun(p, nearness, mass);
  return nearness.map((x) => x >= nearness[run[run.length - 1]] - TIE);
};

const highestFirst = (a: number, b: number) => (a > b ? -1 : a < b ? 1 : 0);

/** The tokens it takes to reach `mass`, highest `key` first. A mass of 1 takes them all. */
function shortestRun(p: number[], key: number[], mass: number): number[] {
  const order = key.map((_, i) => i).sort((a, b) => highestFirst(key[a], key[b]));
  let count = 1;
  for (let reached = p[order[0]]; count < p.length && (reached < mass - TIE || mass === 1); count++) {
    reached += p[order[count]];
  }
  return order.slice(0, count);
}

const COUNTS = [1, 2, 3, 4, 5, 6, 8, 10, 20, 50, 100];
const SHARES = Array.from({ length: 19 }, (_, i) => (i + 1) / 20);

/**
 * By option, in the order that Hugging Face transformers applies them. `key` is for links. A `whole` rule
 * takes a count, any other a share. A control is `off` at that value, and its slider starts at `first`.
 */
export const TRUNCATIONS = {
  topK: { keep: topK, key: "topk", whole: true, off: 0, first: 2, stops: COUNTS },
  topP: { keep: topP, key: "topp", whole: false, off: 1, first: 0.7, stops: [...SHARES, 0.99] },
  minP: { keep: minP, key: "minp", whole: false, off: 0, first: 0.4, stops: [0.01, 0.02, ...SHARES, 1] },
  typicalP: { keep: typical, key: "typical", whole: false, off: 1, first: 0.5, stops: [...SHARES, 0.99] },
};
export type Rule = keyof typeof TRUNCATIONS;
export type Truncations = Partial<Record<Rule, number | null>>;
export const RULES = Object.keys(TRUNCATIONS) as Rule[];

export const byRule = <T>(make: (rule: Rule) => T) =>
  Object.fromEntries(RULES.map((rule) => [rule, make(rule)])) as Record<Rule, T>;
