/** Drawing sequences: one in the open, or many at speed. Both give the same tokens for the same uniforms. */

import { grouped, Problem } from "./problem";
import { type Generator, Lcg } from "./rng";
import { type Distribution, isLeaf, type Table } from "./table";

export const MAX_DRAWS = 1e8;

export interface Draw {
  state: number | null; // the LCG's, once advanced
  u: number;
  node: number | null; // null once the sequence has ended: the uniform is spent all the same
  low: number;
  high: number;
}

/** The first child whose running sum exceeds u, or else the last possible one, and its interval. */
export function drawToken({ first }: Table, q: Distribution, node: number, u: number) {
  let drawn = { node, low: 0, high: 0 };
  for (let child = first[node]; child < first[node + 1] && drawn.high <= u; child++) {
    if (q.p[child] > 0) drawn = { node: child, low: drawn.high, high: drawn.high + q.p[child] };
  }
  return drawn;
}

/** One sample, step by step. For sample i, first call `generator.skip(i * table.depth)`. */
export function trace(table: Table, q: Distribution, generator: Generator): Draw[] {
  let node = 0;
  return Array.from({ length: table.depth }, () => {
    const [u, ended] = [generator.random(), isLeaf(table, node)];
    const drawn = drawToken(table, q, node, u);
    node = drawn.node;
    return {
      ...drawn,
      state: generator instanceof Lcg ? generator.state : null,
      u,
      node: ended ? null : node,
    };
  });
}

export function checkDraws({ depth }: Table, samples: number): void {
  if (samples * depth <= MAX_DRAWS) return;
  const most = grouped(Math.floor(MAX_DRAWS / depth));
  throw new Problem("too_many_draws", { samples: grouped(samples), depth, limit: grouped(MAX_DRAWS), most });
}

/** Each node's running sum in its row. The last possible token's is 1, to take what rounding leaves. */
export function upperBounds({ first, rows }: Table, { p }: Distribution): Float64Array {
  const bounds = new Float64Array(p.length).fill(1);
  for (let i = 0; i < rows.length; i++) {
    let last = first[rows[i] + 1] - 1;
    while (!p[last]) last--;
    let sum = 0;
    for (let child = first[rows[i]]; child < last; child++) {
      sum += p[child];
      bounds[child] = Math.min(sum, 1);
    }
  }
  return bounds;
}

/** How often each sequence is drawn, in table order. A second call goes on where the first stopped. */
export function countSamples(
  table: Table,
  q: Distribution,
  generator: Generator,
  samples: number,
): Int32Array {
  checkDraws(table, samples);
  const { first, depth } = table;
  const bounds = upperBounds(table, q);
  const counts = new Int32Array(bounds.length);
  for (let sample = 0; sample < samples; sample++) {
    let node = 0;
    let step = 0;
    for (let width = first[1] - 1; width > 0; width = first[node + 1] - first[node], step++) {
      const u = generator.random();
      // A binary search by arithmetic: a processor cannot predict a branch on a random number.
      for (node = first[node]; width > 1; width -= width >> 1) {
        node += (width >> 1) & -(bounds[node + (width >> 1) - 1] <= u);
      }
    }
    if (step < depth) generator.skip(depth - step);
    counts[node]++;
  }
  return table.leaves.map((leaf) => counts[leaf]);
}
