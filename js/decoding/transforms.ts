/** Temperature and truncation, and the order in which they and steering reshape a table's rows. */

import { log, rowMax, softmax, TIE } from "./arithmetic";
import { matching } from "./patterns";
import { Problem } from "./problem";
import { likeliest } from "./search";
import { type Scope, type Shaping, steers } from "./settings";
import { bestOf, condition, mask, penalise } from "./steering";
import { chainRule, type Distribution, path, renormalised, type Table } from "./table";
import { RULES, TRUNCATIONS, type Truncations } from "./truncation";

const COLDEST = 1e-300; // below this, log p / T could overflow

export interface Tempered extends Distribution {
  /**
   * Per token, a node's normaliser sums p^(1/T) over its row. Per sequence it sums over all the ways to
   * finish from there, so node 0 holds the one normaliser of the joint. NaN at T = 0.
   */
  logNormaliser: Float64Array;
}

/** Raise each row, or the joint, to 1/T. */
export function temper(table: Table, temperature: number, scope: Scope, given = table.given): Tempered {
  const { first, rows } = table;
  const logNormaliser = new Float64Array(given.p.length).fill(temperature ? 0 : NaN);
  if (temperature === 1) return { ...given, logNormaliser };
  if (table.unfinished) throw new Problem("partial_shaping");
  const lookingAhead = scope === "sequence" ? rows.toReversed() : [];
  const p = new Float64Array(given.p.length);
  p[0] = 1;

  const score = given.logP.slice();
  // A token is worth the best sequence that goes through it ...
  for (const node of lookingAhead) score[node] += rowMax(score, first[node], first[node + 1]);
  if (temperature === 0) {
    // A score of 1 beats any log probability.
    if (scope === "sequence") for (const node of path(table, likeliest(table, given).node)) score[node] = 1;
    for (const node of rows) {
      const cut = rowMax(score, first[node], first[node + 1]) - TIE;
      let child = first[node];
      while (score[child] < cut) child++;
      p[child] = 1;
    }
    return { ...chainRule(table, p, p.map(log)), logNormaliser };
  }

  const divisor = Math.max(temperature, COLDEST);
  const logP = new Float64Array(p.length);
  for (const node of rows) {
    const best = rowMax(score, first[node], first[node + 1]);
    for (let i = first[node]; i < first[node + 1]; i++) {
      logP[i] = (score[i] >= best - TIE ? 0 : score[i] - best) / divisor;
    }
    logNormaliser[node] = best / divisor;
  }
  for (const node of rows.toReversed()) {
    const logTotal = softmax(p, logP, first[node], first[node + 1]);
    logNormaliser[node] += logTotal;
    // ... and weighs as much as all of those sequences together.
    if (scope === "sequence" && node) logP[node] += logTotal;
  }
  return { ...chainRule(table, p, logP), logNormaliser };
}

/** Apply each truncation that is set, and renormalise the rows that lose a token. */
export function truncate(table: Table, before: Distribution, settings: Truncations): Distribution {
  const { first, rows } = table;
  let q = before;
  for (const name of RULES) {
    const value = settings[name];
    if (value === null || value === undefined) continue;
    if (table.unfinished) throw new Problem("partial_shaping");
    const logP = q.logP.slice();
    for (const node of rows) {
      const [start, end] = [first[node], first[node + 1]];
      const kept = TRUNCATIONS[name].keep(listOf(q.p, start, end), listOf(logP, start, end), value);
      for (let i = start; i < end; i++) if (!kept[i - start]) logP[i] = -Infinity;
    }
    q = renormalised(table, q, logP);
  }
  return q;
}

/** A plain array costs far less to make than a typed one, and most rows are short. */
function listOf(values: Float64Array, start: number, end: number): number[] {
  const list = [];
  for (let i = start; i < end; i++) list.push(values[i]);
  return list;
}

/** The repetition penalty, then the constraint, then temperature. */
export function beforeTruncation(table: Table, settings: Shaping, scope = settings.scope): Tempered {
  const { repetitionPenalty = 1, require = [] } = settings;
  if (table.unfinished && steers(settings)) throw new Problem("partial_shaping");
  const q = penalise(table, repetitionPenalty);
  const start = require.length
    ? (scope === "token" ? mask : condition)(table, q, matching(table, require))
    : q;
  return temper(table, settings.temperature, scope, start);
}

/** The distribution that is sampled: all of that, then truncation, then best-of-n. */
export const transform = (table: Table, settings: Shaping): Distribution =>
  bestOf(table, truncate(table, beforeTruncation(table, settings), settings), settings.bestOf ?? 1);

/** Whether truncation kept one token and dropped another as likely, as top-p may. */
export function cutsATie({ first, rows }: Table, before: Distribution, after: Distribution): boolean {
  if (before === after) return false;
  return rows.some((node) => {
    let leastKept = Infinity;
    for (let i = first[node]; i < first[node + 1]; i++) {
      if (after.logP[i] > -Infinity) leastKept = Math.min(leastKept, before.logP[i]);
    }
    for (let i = first[node]; i < first[node + 1]; i++) {
      if (after.logP[i] === -Infinity && Math.abs(before.logP[i] - leastKept) <= TIE) return true;
    }
    return false;
  });
}
