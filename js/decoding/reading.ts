/** Tables from CSV, from JSON, and from rows in memory. */

import { build, type Listed } from "./building";
import { clip, Problem, type Values } from "./problem";
import { findHeader, locate, records, type SheetRecord, textFrom, tidyLines } from "./sheets";
import { MAX_BYTES, MAX_ROWS, spell, type Table } from "./table";

export const VERSION = 1;
export const COLUMNS = {
  prefix: ["prefix", "prefixes", "前缀", "context", "上文"],
  token: ["token", "tokens", "next token", "词元", "下一个词元", "next"],
  probability: ["probability", "probabilities", "概率", "条件概率", "prob", "p"],
};

export interface Row<Probability = number> {
  prefix: string[];
  token: string;
  probability: Probability;
}

const LARGEST = 1e300; // so that no sum of weights overflows
const DECIMAL = "([+-]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+))(?:[eE]([+-]?[0-9]{1,4}))?";
const NUMBER = new RegExp(`^${DECIMAL}(?:\\s*(?:(%)|/\\s*${DECIMAL}))?$`);
const toAscii = (text: string) =>
  text.replace(/[！-～−]/g, (wide) =>
    wide === "−" ? "-" : String.fromCharCode(wide.charCodeAt(0) - 0xfee0),
  );

/** The text of a table's file, for `readTable`. */
export function tableText(content: Uint8Array, encoding = "utf-8"): string {
  checkSize(content.length);
  return textFrom(content, encoding);
}

/** A table from the text of a CSV or JSON file. */
export function readTable(content: string, { normalize = false } = {}): Table {
  checkSize(content.length);
  if (content.length * 3 > MAX_BYTES) checkSize(new TextEncoder().encode(content).length);
  const text = tidyLines(content);
  if (!text.trim()) throw new Problem("no_rows");
  if (/^\s*(\{|\[\s*[[\]{])/.test(text)) return readJson(text.replace(/^\ufeff+/, ""), normalize);
  return build(csvRows(text, normalize), "line", normalize);
}

/** A table from rows such as { prefix: ["A"], token: "0", probability: 0.51 }. */
export function tableFromRows(rows: readonly Row<number | string>[], { normalize = false } = {}): Table {
  return build(checkedRows(rows, normalize), "row", normalize);
}

export function checkSize(size: number): void {
  if (size > MAX_BYTES) throw new Problem("too_large", { limit: MAX_BYTES / 1e6 });
}

/** A number, or text such as 0.6, "0,6", 60% or 3/5. */
export function readProbability(value: unknown, place: Values = {}, normalize = false): number {
  let number = typeof value === "number" ? value : NaN;
  if (typeof value === "string") {
    const text = value.trim();
    if (!text) throw new Problem("no_probability", place);
    if (normalize && /^[1-9][0-9]{0,2},[0-9]{3}$/.test(text)) {
      throw new Problem("ambiguous_number", { ...place, text });
    }
    const match = NUMBER.exec(toAscii(text));
    if (match) {
      const [, digits, exponent, percent, divisorDigits, divisorExponent] = match;
      // A percentage moves the point, since dividing by 100 would round a second time.
      number = scaled(digits, Number(exponent ?? 0) - (percent ? 2 : 0));
      if (divisorDigits) number /= scaled(divisorDigits, Number(divisorExponent ?? 0));
    }
    if (!(Math.abs(number) <= LARGEST)) {
      throw new Problem("bad_probability", { ...place, text: clip(spell(text.split(/\s+/))) });
    }
  }
  if (!(Math.abs(number) <= LARGEST)) throw new Problem("not_a_number", place);
  if (number < 0) throw new Problem("negative_probability", place);
  return Math.abs(number); // never -0
}

const scaled = (digits: string, exponent: number) => Number(`${digits.replace(",", ".")}e${exponent}`);

function* csvRows(text: string, normalize: boolean): Generator<Listed> {
  const { start, separator, named } = findHeader(text, COLUMNS);
  if (named.length < 2) throw new Problem("no_header");
  const sheet = records(text, start, separator, MAX_ROWS + 2);
  const header: SheetRecord = sheet.next().value;
  const columns = Object.entries(COLUMNS).map(([column, names]) => locate(header, column, names));
  const [prefixAt, tokenAt, probabilityAt] = columns;
  const [fewest, most] = [Math.max(...columns) + 1, header[1].length];
  const inPercent = /[%％]/.test(header[1][probabilityAt]);
  for (const [line, cells] of sheet) {
    if (cells.length < fewest) throw new Problem("too_few_cells", { line });
    if (cells.slice(most).join("").trim()) throw new Problem("too_many_cells", { line });
    let prefix = cells[prefixAt].trim();
    const token = cells[tokenAt].trim();
    if (!token) throw new Problem("empty_token", { line });
    // Most prefixes are already as `spell` writes them.
    if (/ {2}|"|[^ -\uffff]|[^\S ]/.test(prefix)) prefix = spell(prefix.split(/\s+/));
    let probability = cells[probabilityAt].trim();
    if (inPercent && /^[0-9.,]+$/.test(probability)) probability += "%";
    yield [line, prefix, token, readProbability(probability, { line }, normalize)];
  }
}

function* checkedRows(rows: readonly unknown[], normalize: boolean): Generator<Listed> {
  let row = 0;
  for (const listed of rows) {
    const { prefix, token, probability } = fields(listed);
    row++;
    if (!Array.isArray(prefix) || typeof token !== "string" || prefix.some((t) => typeof t !== "string")) {
      throw new Problem("row_shape", { row });
    }
    yield [row, spell(prefix), token, readProbability(probability, { row }, normalize)];
  }
}

function readJson(text: string, normalize: boolean): Table {
  let document: Record<string, unknown>;
  try {
    document = fields(JSON.parse(text));
  } catch (error) {
    throw new Problem("bad_json", { detail: clip((error as Error).message) });
  }
  const { version = VERSION, rows, table, source } = document;
  if (version !== VERSION && version !== String(VERSION)) throw new Problem("json_version");
  if (Array.isArray(rows)) return { ...tableFromRows(rows, { normalize }), source: source ?? undefined };
  if (table !== undefined) return build(notebookRows(fields(table), normalize), null, normalize);
  throw new Problem("json_shape");
}

const fields = (value: unknown): Record<string, unknown> => Object(value);

function* notebookRows({ first, next }: Record<string, unknown>, normalize: boolean): Generator<Listed> {
  if (!(Array.isArray(first) && Array.isArray(next) && first.length === next.length)) {
    throw new Problem("notebook_shape");
  }
  for (const [index, row] of next.entries()) {
    if (!Array.isArray(row)) throw new Problem("notebook_shape");
    yield [0, "", letters(index), readProbability(first[index], {}, normalize)];
    for (const [digit, probability] of row.entries()) {
      yield [0, letters(index), String(digit), readProbability(probability, {}, normalize)];
    }
  }
}

/** A to Z, then AA, AB and so on. */
export const letters = (index: number): string =>
  (index >= 26 ? letters(Math.floor(index / 26) - 1) : "") + String.fromCharCode(65 + (index % 26));
