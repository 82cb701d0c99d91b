/** Self-consistency: draw n sequences, and keep the commonest answer. */
import { isEndMarker } from "../decoding/building";
import type { Table } from "../decoding/table";

/** A sequence's last token, before any end marker. */
export const answerOf = ({ tokens, parent }: Table, leaf: number): string =>
  tokens[isEndMarker(tokens[leaf]) && parent[leaf] ? parent[leaf] : leaf];

/** Each answer, with the sum of the paths that give it. The likeliest comes first. */
export function answersOf(table: Table): [answer: string, p: number][] {
  const sums = new Map<string, number>();
  for (const leaf of table.leaves) {
    const answer = answerOf(table, leaf);
    sums.set(answer, (sums.get(answer) ?? 0) + table.given.joint[leaf]);
  }
  return [...sums].sort((a, b) => b[1] - a[1]);
}

/**
 * The chance that answer `mine` wins a vote, for each number of voters up to `most`. Of tied answers the first
 * drawn wins, which gives each the same chance.
 *
 * Counts of c, d, ... among n have the chance n! × p^c / c! × q^d / d! × ..., so the rivals join one at a time.
 */
export function chancesToWin(p: number[], mine: number, most: number): number[] {
  const factorials = [1];
  for (let n = 1; n <= most; n++) factorials.push(n * factorials[n - 1]);
  const terms = p.map((each) => factorials.map((factorial, count) => each ** count / factorial));
  const wins = factorials.map(() => 0);
  for (let own = 1; own <= most; own++) {
    // By how many rivals tie with it, and then by how many votes they have in all.
    const ways = Array.from({ length: Math.floor(most / own) }, () => new Float64Array(most - own + 1));
    ways[0][0] = 1;
    for (const term of terms.filter((_, answer) => answer !== mine)) {
      for (let votes = most - own; votes > 0; votes--) {
        for (let ties = 0; ties * own <= votes; ties++) {
          for (let count = 1; count < own && count <= votes; count++)
            ways[ties][votes] += ways[ties][votes - count] * term[count];
          if (ties) ways[ties][votes] += ways[ties - 1][votes - own] * term[own];
        }
      }
    }
    for (const [ties, byVotes] of ways.entries()) {
      for (const [votes, weight] of byVotes.entries())
        wins[own + votes] += (factorials[own + votes] * terms[mine][own] * weight) / (ties + 1);
    }
  }
  return wins;
}
