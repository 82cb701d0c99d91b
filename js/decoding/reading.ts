/** Tables from CSV, from JSON, and from rows in memory. */

import { build, type Listed, type Sums } from "./building";
import { readSheet, stepByStep } from "./layouts";
import { readProbability, readReward } from "./probabilities";
import { clip, Problem } from "./problem";
import { textFrom, tidyLines } from "./sheets";
import { MAX_BYTES, type Reward, spell, type Table } from "./table";

export const VERSION = 1;

export interface Row<Probability = number> {
  prefix: string[];
  token: string;
  probability: Probability;
  reward?: Reward;
}

/** The text of a table's file, for `readTable`. */
export function tableText(content: Uint8Array, encoding = "utf-8"): string {
  checkSize(content.length);
  return textFrom(content, encoding);
}

/** A table from the text of a CSV, Markdown or JSON file. */
export function readTable(content: string, sums: Sums = {}): Table {
  checkSize(content.length);
  if (content.length * 3 > MAX_BYTES) checkSize(new TextEncoder().encode(content).length);
  const text = tidyLines(content);
  if (!text.trim()) throw new Problem("no_rows");
  if (/^\s*(\{|\[\s*[[\]{])/.test(text)) return readJson(text.replace(/^\ufeff+/, ""), sums);
  const [rows, joint] = readSheet(text, sums.normalize === true);
  if (!joint) return build(rows, "line", sums);
  if (sums.partial) throw new Problem("partial_joint");
  const table = build(stepByStep(rows), "line", sums, false);
  if (table.depth === 1 && table.tokens.some((token) => [...token].length > 1))
    table.notices.push({ code: "unspaced_sequences", values: {} });
  return table;
}

/** A table from rows such as { prefix: ["A"], token: "0", probability: 0.51 }. */
export function tableFromRows(rows: readonly Row<number | string>[], sums: Sums = {}): Table {
  return build(checkedRows(rows, sums.normalize === true), "row", sums);
}

export function checkSize(size: number): void {
  if (size > MAX_BYTES) throw new Problem("too_large", { limit: MAX_BYTES / 1e6 });
}

function* checkedRows(rows: readonly unknown[], normalize: boolean): Generator<Listed> {
  let row = 0;
  for (const listed of rows) {
    const { prefix, token, probability, reward } = fields(listed);
    row++;
    if (!Array.isArray(prefix) || typeof token !== "string" || prefix.some((t) => typeof t !== "string")) {
      throw new Problem("row_shape", { row });
    }
    yield [row, spell(prefix), token, readProbability(probability, { row }, normalize), readReward(reward)];
  }
}

function readJson(text: string, sums: Sums): Table {
  let document: Record<string, unknown>;
  try {
    document = fields(JSON.parse(text));
  } catch (error) {
    throw new Problem("bad_json", { detail: clip((error as Error).message) });
  }
  const { version = VERSION, rows, table, source } = document;
  if (version !== VERSION && version !== String(VERSION)) throw new Problem("json_version");
  if (Array.isArray(rows)) return { ...tableFromRows(rows, sums), source: source ?? undefined };
  if (table !== undefined) return build(notebookRows(fields(table), sums.normalize === true), null, sums);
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
