/** Which sequences match a pattern: tokens with spaces between, `?` for any one, and `*` for any run. */

import { clip, grouped, Problem } from "./problem";
import { isLeaf, spellToken, type Table } from "./table";

const MOST_PLACES = 4096;
const PIECE = /("(?:[^"\\\0- ]| |\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")(?!\S)|\S+/g;

/** The reverse of `spell`: a token in quotes may hold anything. `piece` is as it was written. */
export const piecesIn = (text: string): { piece: string; token: string }[] =>
  Array.from(text.matchAll(PIECE), ([piece, quoted]) => ({
    piece,
    token: quoted ? JSON.parse(quoted) : piece,
  }));

/** A page has one box for its patterns, with `|` between them. */
export const patternsIn = (text: string): string[] =>
  piecesIn(text)
    .map(({ piece }) => (piece === "|" ? "\n" : piece))
    .join(" ")
    .split("\n")
    .map((pattern) => pattern.trim())
    .filter(Boolean);

/**
 * The leaves that match one of the patterns and have a probability above 0.
 *
 * A prefix's state has a bit for each place in the patterns that it can have reached, so all the ways to
 * match go on together, and no `*` is ever tried twice.
 */
export function matching(table: Table, patterns: readonly string[]): boolean[] {
  let [starts, ends, stars, anything, places] = [0n, 0n, 0n, 0n, 0n];
  const named = new Map<string, bigint>();
  for (const pattern of patterns) {
    starts |= 1n << places;
    for (const { piece, token } of piecesIn(pattern)) {
      if (places > MOST_PLACES) throw new Problem("long_pattern", { limit: grouped(MOST_PLACES) });
      if (piece === "*") stars |= 1n << places;
      else if (piece === "?") anything |= 1n << places++;
      else named.set(token, (named.get(token) ?? 0n) | (1n << places++));
    }
    ends |= 1n << places++;
  }

  const { tokens, parent, given } = table;
  const states = [starts];
  for (let node = 1; node < tokens.length; node++) {
    const before = states[parent[node]];
    states.push(before && ((before & (anything | (named.get(tokens[node]) ?? 0n))) << 1n) | (before & stars));
  }
  const matches = states.map(
    (state, node) => (state & ends) > 0 && isLeaf(table, node) && given.logJoint[node] > -Infinity,
  );
  if (matches.includes(true)) return matches;
  const listed = new Set(tokens.slice(1));
  for (const token of named.keys())
    if (!listed.has(token)) throw new Problem("unknown_token", { token: clip(spellToken(token)) });
  throw new Problem("no_match");
}
