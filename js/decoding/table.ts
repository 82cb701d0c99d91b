/**
 * A table of conditional probabilities, held as a tree in flat arrays. It is plain data, so a worker can take it.
 *
 * A node is a prefix. Node 0 is the empty one and the rest follow breadth first, so the nodes of one level
 * lie side by side, and so do a node's children: its *row*, the distribution of the next token.
 */

import { log, softmax } from "./arithmetic";
import type { Message } from "./problem";

export const MAX_BYTES = 20_000_000;
export const MAX_ROWS = 200_000;
export const MAX_DEPTH = 64;
export const REST = "⟨…⟩"; // in a partial table, all the tokens that a row does not list

/** Text that is no number is kept, and refused only when it is needed. */
export type Reward = number | string | undefined;

/** One number a node. The logs stay finite where a probability has rounded to zero. */
export interface Distribution {
  p: Float64Array; // of its last token, given the tokens before
  logP: Float64Array;
  joint: Float64Array; // of all its tokens
  logJoint: Float64Array;
}

export interface Table {
  tokens: string[]; // each node's last token
  first: Int32Array; // a node's children run from first[node] up to first[node + 1]
  parent: Int32Array;
  lengths: Uint8Array; // how many tokens each node has
  depth: number;
  rank: Int32Array; // each node's place in table order: depth first
  leaves: Int32Array; // the nodes that are whole sequences, in table order
  rows: Int32Array; // the other nodes, parents before children
  given: Distribution; // before temperature or truncation
  /** A partial table's leaves that are no answer: the rest of a row, or a prefix that goes on unlisted. */
  unfinished?: Set<number>;
  /** By node, if any row has one. */
  rewards?: Reward[];
  notices: Message[];
  source?: unknown; // what a JSON table says of where it came from
}

/** From nodes already in order. `readTable` and `tableFromRows` check what they are given; this does not. */
export function makeTable(tokens: string[], p: Float64Array, widths: ArrayLike<number>): Table {
  const size = tokens.length;
  const first = new Int32Array(size + 1).fill(1);
  const parent = new Int32Array(size).fill(-1);
  const lengths = new Uint8Array(size);
  for (let node = 0; node < size; node++) {
    first[node + 1] = first[node] + widths[node];
    parent.fill(node, first[node], first[node + 1]);
    lengths.fill(lengths[node] + 1, first[node], first[node + 1]);
  }
  const rank = new Int32Array(size);
  const leaves: number[] = [];
  let visited = 0;
  const visit = (node: number) => {
    rank[node] = visited++;
    if (!widths[node]) leaves.push(node);
    for (let child = first[node]; child < first[node + 1]; child++) visit(child);
  };
  visit(0);
  return {
    tokens,
    first,
    parent,
    lengths,
    depth: lengths[size - 1],
    rank,
    leaves: Int32Array.from(leaves),
    rows: parent.map((_, node) => node).filter((node) => widths[node]),
    given: chainRule({ parent }, p, p.map(log)),
    notices: [],
  };
}

export function children({ first }: Table, node: number): number[] {
  const nodes = [];
  for (let child = first[node]; child < first[node + 1]; child++) nodes.push(child);
  return nodes;
}

export const isRest = ({ unfinished, tokens }: Table, node: number): boolean =>
  unfinished !== undefined && tokens[node] === REST;

export const isLeaf = ({ first }: Table, node: number): boolean => first[node] === first[node + 1];

/** The nodes from the first token down to `node`. */
export function path({ parent }: Table, node: number): number[] {
  const nodes = [];
  for (let step = node; step > 0; step = parent[step]) nodes.push(step);
  return nodes.reverse();
}

export const sequence = (table: Table, node: number): string[] =>
  path(table, node).map((step) => table.tokens[step]);

/** The node that these tokens lead to, or -1. */
export function find(table: Table, tokens: readonly string[]): number {
  let node = 0;
  for (const token of tokens)
    node = children(table, node).find((child) => table.tokens[child] === token) ?? -1;
  return node;
}

/** A prefix's probability is its parent's times that of its last token. */
export function chainRule(
  { parent }: Pick<Table, "parent">,
  p: Float64Array,
  logP: Float64Array,
): Distribution {
  const joint = p.slice();
  const logJoint = logP.slice();
  for (let node = 1; node < p.length; node++) {
    joint[node] *= joint[parent[node]];
    logJoint[node] += logJoint[parent[node]];
  }
  return { p, logP, joint, logJoint };
}

/** `q`, with each row in which `logWeights` differs from it made from those. It takes over that array. */
export function renormalised(table: Table, q: Distribution, logWeights: Float64Array): Distribution {
  const p = q.p.slice();
  for (const node of table.rows) {
    const [start, end] = [table.first[node], table.first[node + 1]];
    let same = start;
    while (same < end && logWeights[same] === q.logP[same]) same++;
    if (same < end) softmax(p, logWeights, start, end);
  }
  return chainRule(table, p, logWeights);
}

/** Each whole sequence's probability, in table order. */
export function probabilities({ leaves }: Table, q: Distribution): Float64Array {
  const joints = new Float64Array(leaves.length);
  for (let i = 0; i < leaves.length; i++) joints[i] = q.joint[leaves[i]];
  return joints;
}

export const spellToken = (token: string): string =>
  /^[^"\0- \s]+$/.test(token) ? token : JSON.stringify(token);

/** Tokens with spaces between, quoted where needed, so that no two sequences are spelled alike. */
export const spell = (tokens: readonly string[]): string => tokens.map(spellToken).join(" ");
