/** Each number's formula, with its values filled in. */
import type { Exact } from "../../decoding/exact";
import type { Scope } from "../../decoding/settings";
import { children, type Distribution, isLeaf, path, type Table } from "../../decoding/table";
import { shownLeaves } from "../../figures/folding";
import { brief, fixed, probability, scientific } from "../../figures/format";
import { jointText, nameOf, stepName, stepText } from "../../figures/naming";
import type { Shaping } from "./jobs";
import { t } from "./page";

const MOST_TERMS = 4;

function sumOf(nodes: number[], term: (node: number) => string, all = nodes.length): string {
  return [
    ...nodes.slice(0, MOST_TERMS).map(term),
    ...(all > Math.min(MOST_TERMS, nodes.length) ? ["…"] : []),
  ].join(" + ");
}

const overSequences = (table: Table, term: (leaf: number) => string) =>
  sumOf(shownLeaves(table, [], MOST_TERMS), term, table.leaves.length);

const power = (base: string, temperature: number) => `${base}^(1/${temperature})`;

export const normaliserText = (logZ: number): string =>
  Math.abs(logZ) < 7 ? brief(Math.exp(logZ)) : scientific(logZ);

export const normaliserName = (table: Table, scope: Scope, node: number): string =>
  scope === "sequence" && !node ? "Z" : `Z(${nameOf(table, node) || t("start")})`;

export function normaliserFormula(
  table: Table,
  exact: Exact,
  temperature: number,
  scope: Scope,
  node: number,
): string {
  const terms =
    scope === "token"
      ? sumOf(children(table, node), (child) => power(stepText(table.given, child), temperature))
      : overSequences(table, (leaf) => power(jointText(table.given, leaf), temperature));
  return `${normaliserName(table, scope, node)} = ${terms} = ${normaliserText(exact.tempered[scope].logNormaliser[node])}`;
}

/** The nodes whose normalisers divide a sequence. */
export const divisorsOf = (table: Table, scope: Scope, leaf: number): number[] =>
  scope === "sequence" ? [0] : path(table, leaf).map((step) => table.parent[step]);

export function temperedFormula(
  table: Table,
  exact: Exact,
  temperature: number,
  scope: Scope,
  leaf: number,
): string {
  const q = exact.tempered[scope];
  const name = `q(${nameOf(table, leaf)})`;
  if (temperature === 0) return `${name} = ${jointText(q, leaf)}. ${t("frozen")}`;
  const divisors = divisorsOf(table, scope, leaf).map((node) => normaliserText(q.logNormaliser[node]));
  const below = divisors.length > 1 ? `(${divisors.join(" × ")})` : divisors[0];
  return `${name} = ${power(jointText(table.given, leaf), temperature)} ÷ ${below} = ${jointText(q, leaf)}`;
}

/** One token's probability, through temperature and then truncation. */
export function stepFormula(
  table: Table,
  exact: Exact,
  { temperature, scope }: Shaping,
  node: number,
): string {
  const tempered = exact.tempered[scope];
  const row = table.parent[node];
  const own = stepText(table.given, node);
  const cut = children(table, row).some((child) => exact.q.p[child] !== tempered.p[child]);
  if (temperature === 1 && !cut) return `${stepName(table, node)} = ${own}. ${t("fromTable")}`;

  const name = stepName(table, node, "q");
  if (temperature === 0) return `${name} = ${stepText(exact.q, node)}. ${t("frozen")}`;
  if (cut && exact.q.logP[node] === -Infinity) return `${name} = 0. ${t("cutOff")}`;
  const ahead =
    scope === "sequence" && !isLeaf(table, node) ? ` × ${normaliserText(tempered.logNormaliser[node])}` : "";
  const heated =
    temperature === 1
      ? own
      : `${power(own, temperature)}${ahead} ÷ ${normaliserText(tempered.logNormaliser[row])}`;
  const kept = children(table, row).filter((child) => exact.q.logP[child] > -Infinity);
  const shared = cut ? ` ÷ (${sumOf(kept, (child) => stepText(tempered, child))})` : "";
  return `${name} = ${heated}${shared} = ${stepText(exact.q, node)}${ahead && temperature !== 1 ? `. ${t("lookingAhead")}` : ""}`;
}

export const MEASURES = ["entropy", "crossEntropy", "kl", "tokenVsSequence"] as const;
export type Measure = (typeof MEASURES)[number];

export function measureText(exact: Exact, measure: Measure): string {
  const value = exact[measure];
  if (measure === "tokenVsSequence") return probability(value < 1e-12 ? 0 : value);
  return value >= 1e7 && value < Infinity ? scientific(Math.log(value)) : fixed(value);
}

export function measureFormula(table: Table, exact: Exact, measure: Measure): string {
  const { q, tempered } = exact;
  const bits = (weights: Distribution) =>
    overSequences(table, (x) => `${jointText(weights, x)} log₂ ${jointText(q, x)}`);
  const gap = (x: number) => `|${jointText(tempered.token, x)} − ${jointText(tempered.sequence, x)}|`;
  const sides = {
    entropy: () => `H(q) = −(${bits(q)})`,
    crossEntropy: () => `H(p, q) = −(${bits(table.given)})`,
    kl: () =>
      `KL = H(p, q) − H(p) = ${measureText(exact, "crossEntropy")} − ${Number.isFinite(exact.kl) && exact.kl < 1e7 ? fixed(exact.crossEntropy - exact.kl) : "H(p)"}`,
    tokenVsSequence: () => `TV = ½ (${overSequences(table, gap)})`,
  };
  return `${sides[measure]()} = ${measureText(exact, measure)}${exact[measure] === Infinity ? `. ${t("infinite")}` : ""}`;
}
