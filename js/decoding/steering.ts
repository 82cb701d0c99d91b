/** The repetition penalty, constraints and best-of-n: each turns a table's rows into other rows. */

import { exp, expm1, log, log1p, logRunningSum, rowMax, softmax, TIE } from "./arithmetic";
import { clip, Problem } from "./problem";
import { chainRule, type Distribution, renormalised, sequence, spell, type Table } from "./table";

export function repeats({ tokens, parent }: Table, node: number): boolean {
  let before = parent[node];
  while (before > 0 && tokens[before] !== tokens[node]) before = parent[before];
  return before > 0;
}

/** Multiply the log probability of each token that is already in its prefix. */
export const penalise = (table: Table, penalty: number): Distribution =>
  penalty === 1
    ? table.given
    : renormalised(
        table,
        table.given,
        table.given.logP.map((logP, node) => (repeats(table, node) ? logP * penalty : logP)),
      );

/** Each row keeps the tokens that can still reach a match. */
export function mask(table: Table, q: Distribution, matches: boolean[]): Distribution {
  const [alive, { parent }] = [[...matches], table];
  for (let node = alive.length - 1; node > 0; node--) alive[parent[node]] ||= alive[node];
  return renormalised(
    table,
    q,
    q.logP.map((logP, node) => (alive[node] || !alive[parent[node]] ? logP : -Infinity)),
  );
}

/** The matches keep their proportions, as if every other sample were thrown away. */
export const condition = (table: Table, q: Distribution, matches: boolean[]): Distribution =>
  fromSequences(
    table,
    q,
    q.logJoint.map((logJoint, node) => (matches[node] ? logJoint : -Infinity)),
  );

/** The rows that give the leaves these weights. A row that is never reached stays as in `q`. */
function fromSequences(table: Table, q: Distribution, logP: Float64Array): Distribution {
  const p = q.p.slice();
  for (const node of table.rows.toReversed()) {
    const [start, end] = [table.first[node], table.first[node + 1]];
    const reached = rowMax(logP, start, end) > -Infinity;
    if (!reached) logP.set(q.logP.subarray(start, end), start);
    const logTotal = softmax(p, logP, start, end);
    logP[node] = reached ? logTotal : -Infinity;
  }
  logP[0] = 0;
  return chainRule(table, p, logP);
}

/** By node. With no rewards at all, a sequence's is its log probability. */
export function rewardsOf(table: Table): ArrayLike<number> {
  const { rewards, leaves, given } = table;
  if (!rewards) return given.logJoint;
  const leaf = leaves.find((each) => given.logJoint[each] > -Infinity && typeof rewards[each] !== "number");
  if (!leaf) return rewards as number[];
  throw new Problem(rewards[leaf] === undefined ? "no_reward" : "bad_reward", {
    text: clip(spell(sequence(table, leaf))),
  });
}

/**
 * Draw n sequences and keep the first with the highest reward.
 *
 * Sequences of one reward win together when no draw is better and some draw is among them. With F the
 * chance of no better a draw, and s their share of F, that is F^n (1 - (1 - s)^n).
 */
export function bestOf(table: Table, q: Distribution, n: number): Distribution {
  if (n === 1) return q;
  const rewards = rewardsOf(table);
  const ranked = [...table.leaves]
    .filter((leaf) => q.logJoint[leaf] > -Infinity)
    .sort((a, b) => rewards[a] - rewards[b]);
  const logQ = ranked.map((leaf) => q.logJoint[leaf]);
  const upTo = logRunningSum(logQ);
  const logWeights = q.p.map(() => -Infinity);
  for (let last = ranked.length - 1, better = 0; last >= 0; ) {
    let first = last;
    while (first && rewards[ranked[first]] - rewards[ranked[first - 1]] <= (table.rewards ? 0 : TIE)) first--;
    // Near 1, F has too few digits to be raised to a large power, but what it lacks of 1 has them all.
    const logF = better < 0.5 ? log1p(-better) : upTo[last];
    let share = 0;
    for (let i = first; i <= last; i++) share += exp(logQ[i] - logF);
    share = Math.min(Math.max(share, 1e-200), 1);
    const logChances = log(-expm1(n * log1p(-share)) / share);
    for (; last >= first; last--) {
      logWeights[ranked[last]] = logQ[last] + (n - 1) * logF + logChances;
      better += exp(logQ[last]);
    }
  }
  return fromSequences(table, q, logWeights);
}
