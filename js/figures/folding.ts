/** Which parts of a large table to show: the likeliest branches, with the rest folded. */
import { children, isLeaf, path, type Table } from "../decoding/table";

const SHOWN_WHOLE = 16;
const MOST_LINES = 14;
const LINES_IN_VIEW = 20;
const UNFOLDED_AT_ONCE = 8;

const ranked = new WeakMap<Table, number[]>();

/** The table's likeliest sequences, best first. They do not change as a slider moves, so rows keep still. */
function likeliestLeaves(table: Table): number[] {
  const { logJoint } = table.given;
  const best =
    ranked.get(table) ??
    [...table.leaves].sort((a, b) => logJoint[b] - logJoint[a] || 0).slice(0, SHOWN_WHOLE);
  ranked.set(table, best);
  return best;
}

/** All the sequences of a small table; else the `most` likeliest and those in `keep`. In table order. */
export function shownLeaves(table: Table, keep: readonly number[], most = 10): number[] {
  if (table.leaves.length <= most + 2) return [...table.leaves];
  const leaves = new Set([...likeliestLeaves(table).slice(0, most), ...keep]);
  return [...leaves].sort((a, b) => table.rank[a] - table.rank[b]);
}

export interface Folded {
  /** Each visible node, with the line that it sits on. */
  nodes: Map<number, number>;
  folds: { parent: number; hidden: number[]; line: number }[];
  lines: number;
}

/** Each mention of a node in `opened` shows a few more of its children. */
export function fold(
  table: Table,
  keep: readonly number[],
  opened: readonly number[],
  most = MOST_LINES,
): Folded {
  const { first, parent, given } = table;
  const below = new Map<number, number[]>([[0, []]]);
  const likeliestFirst = (nodes: number[]) => nodes.sort((a, b) => given.p[b] - given.p[a]);
  const hiddenBelow = (node: number) => children(table, node).filter((child) => !below.has(child));

  function showThrough(node: number): void {
    let leaf = node;
    while (!isLeaf(table, leaf) && !below.get(leaf)?.length) leaf = likeliestFirst(children(table, leaf))[0];
    for (const step of path(table, leaf).filter((each) => !below.has(each))) {
      below.get(parent[step])?.push(step);
      below.set(step, []);
    }
  }
  const lineCount = () =>
    [...below].filter(([node, shown]) => isLeaf(table, node) || shown.length < first[node + 1] - first[node])
      .length;

  for (const leaf of likeliestLeaves(table)) {
    if (table.leaves.length <= SHOWN_WHOLE || lineCount() < most - 2) showThrough(leaf);
  }
  for (const node of keep) showThrough(node);
  for (const node of opened.filter((each) => each < table.tokens.length)) {
    for (const child of likeliestFirst(hiddenBelow(node)).slice(0, UNFOLDED_AT_ONCE)) showThrough(child);
  }

  // A tree that must scroll hangs from its top left corner, where the reader starts.
  const tall = lineCount() > LINES_IN_VIEW;
  const folded: Folded = { nodes: new Map(), folds: [], lines: 0 };
  function place(node: number): number {
    folded.nodes.set(node, 0); // now, so that the keyboard meets a parent before its children
    const lines = (below.get(node) ?? []).sort((a, b) => a - b).map(place);
    const hidden = hiddenBelow(node);
    if (hidden.length) folded.folds.push({ parent: node, hidden, line: folded.lines });
    if (hidden.length || !lines.length) lines.push(folded.lines++);
    folded.nodes.set(node, tall ? lines[0] : (lines[0] + lines[lines.length - 1]) / 2);
    return folded.nodes.get(node) as number;
  }
  place(0);
  return folded;
}
