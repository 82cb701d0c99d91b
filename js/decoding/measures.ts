/** Measures of distributions over whole sequences, in bits. */

import { LN2 } from "./arithmetic";
import type { Distribution, Table } from "./table";

/** The mean under p of log2(base / q): infinite if q rules out something that p allows. */
function expectedBits(
  { leaves }: Table,
  p: Distribution,
  logQ: Float64Array,
  logBase?: Float64Array,
): number {
  let sum = 0;
  for (let i = 0; i < leaves.length; i++) {
    const leaf = leaves[i];
    if (p.logJoint[leaf] === -Infinity) continue;
    if (logQ[leaf] === -Infinity) return Infinity;
    sum += p.joint[leaf] * ((logBase ? logBase[leaf] : 0) - logQ[leaf]);
  }
  return Math.max(0, sum / LN2);
}

export const crossEntropy = (table: Table, p: Distribution, q: Distribution): number =>
  expectedBits(table, p, q.logJoint);

export const entropy = (table: Table, q: Distribution): number => crossEntropy(table, q, q);

export const kl = (table: Table, p: Distribution, q: Distribution): number =>
  expectedBits(table, p, q.logJoint, p.logJoint);

export function totalVariation({ leaves }: Table, p: Distribution, q: Distribution): number {
  let sum = 0;
  for (let i = 0; i < leaves.length; i++) sum += Math.abs(p.joint[leaves[i]] - q.joint[leaves[i]]);
  return sum / 2;
}
