/**
 * Broken samplers, for an audit to catch. Each is the right sampler reading the wrong rows, so it is
 * written as those rows, and its exact distribution comes for free.
 */

import { rowSum, TIE } from "./arithmetic";
import type { Generator } from "./rng";
import { countSamples } from "./sampling";
import { children, type Distribution, isLeaf, makeTable, path, probabilities, type Table } from "./table";

/** The probability that a sampler gives each node's last token. What a row lacks of 1 goes to unlisted tokens. */
type Fault = (table: Table, q: Distribution) => Float64Array;

/** At each step, one row for every prefix: the tokens of that step, in proportion to `weight`. */
function oneRowAStep({ tokens, lengths, depth }: Table, weight: (node: number) => number): Float64Array {
  const steps = Array.from({ length: depth + 1 }, () => ({ total: 0, row: new Map<string, number>() }));
  tokens.forEach((token, node) => {
    const step = steps[lengths[node]];
    step.total += weight(node);
    step.row.set(token, (step.row.get(token) ?? 0) + weight(node));
  });
  return Float64Array.from(tokens, (token, node) => {
    const { total, row } = steps[lengths[node]];
    return (row.get(token) ?? 0) / (total || 1);
  });
}

/** Each step is drawn from its own marginal. */
const ignoresPrefix: Fault = (table, q) => oneRowAStep(table, (node) => q.joint[node]);

/** Each step reads the first row listed for that step. */
const readsFirstRow: Fault = (table, q) => {
  const { parent, lengths } = table;
  const firstRows = Array.from({ length: table.depth + 1 }, (_, length) => parent[lengths.indexOf(length)]);
  return oneRowAStep(table, (node) => (parent[node] === firstRows[lengths[node]] ? q.p[node] : 0));
};

/** The rarest possible sequence is cut off at its last fork. */
const dropsRarest: Fault = (table, q) => {
  const possible = table.leaves.filter((leaf) => q.joint[leaf] > 0);
  const rarest = possible.reduce((a, b) => (q.joint[b] < q.joint[a] ? b : a));
  const others = (node: number) =>
    children(table, table.parent[node]).filter((i) => i !== node && q.p[i] > 0);
  const fork = path(table, rarest).findLast((node) => others(node).length);
  const p = q.p.slice();
  if (fork === undefined) return p;
  p[fork] = 0;
  const left = rowSum(p, table.first[table.parent[fork]], table.first[table.parent[fork] + 1]);
  for (const node of others(fork)) p[node] /= left;
  return p;
};

export const SAMPLERS = {
  right: ((_, q) => q.p) as Fault,
  ignores_prefix: ignoresPrefix,
  reads_first_row: readsFirstRow,
  drops_rarest: dropsRarest,
};
export type SamplerName = keyof typeof SAMPLERS;

/** A sampler's exact distribution over the table's sequences, and a way to run it. Strays are in no row. */
export function sampler(name: SamplerName, table: Table, q: Distribution) {
  const p = SAMPLERS[name](table, q);
  // Every row gets one more token, which stands for all that it does not list.
  const nodes = [0];
  const extendedP = [1];
  for (const node of table.rows) {
    for (const child of children(table, node)) {
      nodes.push(child);
      extendedP.push(p[child]);
    }
    const lacking = 1 - rowSum(p, table.first[node], table.first[node + 1]);
    nodes.push(-1);
    extendedP.push(lacking > 1e-9 + 2 * TIE ? lacking : 0);
  }
  const widths = nodes.map((i) => (i < 0 || isLeaf(table, i) ? 0 : table.first[i + 1] - table.first[i] + 1));
  const extended = makeTable(nodes.map(String), new Float64Array(extendedP), widths);
  const listed = (_: number, i: number) => nodes[extended.leaves[i]] >= 0;
  return {
    probabilities: probabilities(extended, extended.given).filter(listed),
    run(generator: Generator, samples: number) {
      const counts = countSamples(extended, extended.given, generator, samples).filter(listed);
      return { counts, strays: counts.reduce((left, count) => left - count, samples) };
    },
  };
}
