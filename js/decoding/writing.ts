/** Tables back to rows and files. */

import { csvFormatRows } from "d3-dsv";
import { COLUMNS } from "./layouts";
import { type Row, VERSION } from "./reading";
import { isRest, sequence, type Table } from "./table";

export const HEADINGS = [...Object.keys(COLUMNS), "reward"];

// CSV loses white space in a token, and a spreadsheet runs what starts like a formula.
const SAFE_IN_CSV = /^(?![-=+@－＝＋＠])[^\0- \p{Surrogate}\s]+$/u;

/** What `tableFromRows` takes. Row i is node i + 1, unless the table is partial. */
export function rowsOf(table: Table): Row[] {
  return table.tokens
    .slice(1)
    .map((token, i) => ({
      prefix: sequence(table, table.parent[i + 1]),
      token,
      probability: table.given.p[i + 1],
      ...(table.rewards && { reward: table.rewards[i + 1] }),
    }))
    .filter((_, i) => !isRest(table, i + 1));
}

/** Whether CSV would fail to bring the table back unchanged. */
export const needsJson = (table: Table): boolean =>
  table.source !== undefined ||
  [...table.tokens.slice(1), ...(table.rewards ?? [])].some(
    (cell) => typeof cell === "string" && !SAFE_IN_CSV.test(cell),
  );

/** The text to save, and its file extension: "csv" where that is safe, else "json". */
export const writeTable = (table: Table): [text: string, extension: "csv" | "json"] =>
  needsJson(table) ? [writeJson(table), "json"] : [writeCsv(table), "csv"];

function writeCsv(table: Table): string {
  const rows = rowsOf(table).map(({ prefix, ...rest }) => [
    prefix.join(" "),
    ...Object.values(rest).map((cell) => String(cell ?? "")),
  ]);
  const text = `${csvFormatRows([HEADINGS.slice(0, rows[0].length), ...rows])}\n`;
  return /[^\0-~\x7f]/.test(text) ? `\ufeff${text}` : text; // Excel takes UTF-8 only with this mark
}

export function writeJson(table: Table): string {
  const rows = rowsOf(table).map((row) => JSON.stringify(row));
  const source = table.source === undefined ? "" : `"source":${JSON.stringify(table.source)},`;
  return `{"version":${VERSION},${source}"rows":[\n${rows.join(",\n")}\n]}\n`;
}
