/** From listed rows to a table: the checks that every format shares. */

import { rowSum, TIE } from "./arithmetic";
import { clip, grouped, type Message, Problem } from "./problem";
import { MAX_DEPTH, MAX_ROWS, makeTable, spellToken, type Table } from "./table";

/** Where a row stands, its prefix as `spell` writes it, its token and its probability. */
export type Listed = [place: number, prefix: string, token: string, probability: number];

const MOST_NOTICES = 10;

/** `unit` is what a message calls the place of a row. */
export function build(listing: Iterable<Listed>, unit: "line" | "row" | null, normalize: boolean): Table {
  const at = (row: Listed) => ({ ...(unit && { [unit]: row[0] }), prefix: clip(row[1]) });

  const listed = new Map<string, Listed>(); // by the prefix that the row leads to
  const after = new Map<string, string[]>();
  const rowOf = (name: string) => listed.get(name) ?? ([0, "", "", 1] as Listed);
  for (const row of listing) {
    const prefix = row[1];
    const token = spellToken(row[2]);
    const name = prefix ? `${prefix} ${token}` : token;
    if (listed.has(name)) throw new Problem("duplicate", { ...at(row), token: clip(token) });
    if (listed.size === MAX_ROWS) throw new Problem("too_many_rows", { limit: grouped(MAX_ROWS) });
    listed.set(name, row);
    if (!after.get(prefix)?.push(name)) after.set(prefix, [name]);
  }
  if (!listed.size) throw new Problem("no_rows");
  for (const [prefix, children] of after) {
    if (prefix && !listed.has(prefix)) throw new Problem("unlisted_prefix", at(rowOf(children[0])));
  }

  const levels = [[""]];
  for (let i = 0; i <= MAX_DEPTH; i++) levels.push(levels[i].flatMap((name) => after.get(name) ?? []));
  const [tooDeep] = levels[MAX_DEPTH + 1];
  if (tooDeep) throw new Problem("too_deep", { ...at(rowOf(tooDeep)), limit: MAX_DEPTH });

  const names = levels.flat();
  const rows = names.map(rowOf);
  const widths = names.map((name) => after.get(name)?.length ?? 0);
  const p = new Float64Array(rows.map((row) => row[3]));

  const notices: Message[] = [];
  let rescaled = 0;
  let end = 1;
  for (const width of widths) {
    const start = end;
    end += width;
    const sum = rowSum(p, start, end);
    if (!width || Math.abs(sum - 1) <= 1e-9 + TIE) continue;
    const rounded = Math.abs(sum - 1) <= Math.min(0.004 * width, 0.025) + TIE;
    if (!sum || !(rounded || normalize)) {
      throw new Problem(sum ? "bad_sum" : "zero_sum", { ...at(rows[start]), sum: decimal(sum) });
    }
    for (let node = start; node < end; node++) p[node] /= sum;
    if (++rescaled <= MOST_NOTICES) {
      notices.push({ code: "rescaled", values: { prefix: clip(rows[start][1]), sum: decimal(sum) } });
    }
  }
  if (rescaled > MOST_NOTICES)
    notices.push({ code: "rescaled_more", values: { count: rescaled - MOST_NOTICES } });
  const tokens = rows.map((row) => row[2]);
  return { ...makeTable(tokens, p, widths), notices };
}

/** Ten decimals at most, in the same characters as Python gives. */
function decimal(value: number): string {
  if (value >= 1e21) return String(value);
  return (Math.floor(value * 1e10 + 0.5) / 1e10).toFixed(10).replace(/\.?0+$/, "");
}
